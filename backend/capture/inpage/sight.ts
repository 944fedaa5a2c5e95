// Tells which text a picture shows. What may be hidden counts as hidden, since the record is stored.

export interface Rect {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

export function shifted(r: Rect, by: { x: number; y: number }): Rect {
  return { left: r.left + by.x, top: r.top + by.y, right: r.right + by.x, bottom: r.bottom + by.y };
}

export function common(a: Rect, b: Rect): Rect {
  return { left: Math.max(a.left, b.left), top: Math.max(a.top, b.top), right: Math.min(a.right, b.right), bottom: Math.min(a.bottom, b.bottom) };
}

/** A touch of a pixel or two hides no letter. */
export function overlap(a: Rect, b: Rect): boolean {
  return Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2;
}

/** A line's box is taller than its letters, so some of it may be cut off above and below. */
export function within(text: Rect, clip: Rect, fontSize: number): boolean {
  const slack = fontSize / 3;
  return text.left >= clip.left - 1 && text.right <= clip.right + 1 && text.top >= clip.top - slack && text.bottom <= clip.bottom + slack;
}

const range = new Range();

/** The box of a text node, or of its first characters. */
export function textBox(node: Text, length = node.length): Rect {
  range.setStart(node, 0);
  range.setEnd(node, length);
  return range.getBoundingClientRect();
}

/** The longest start of a text that fits, where the whole does not. */
export function shownStart(node: Text, fits: (box: Rect) => boolean): string {
  let [low, high] = [0, node.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (fits(textBox(node, middle))) low = middle;
    else high = middle;
  }
  // An ellipsis takes the place of the last word's end.
  return node.data.slice(0, Math.max(0, low - 3)).replace(/[\uD800-\uDBFF]$/, "");
}

export function isOpaque(colour = ""): boolean {
  return colour !== "" && !colour.startsWith("rgba") && !colour.includes("/");
}

export function isClear(colour = ""): boolean {
  return /^rgba\(.*, 0\)$|\/ 0\)$/.test(colour);
}

/** Asks the browser whether an element is hit at a point, and above another. It cannot tell outside the viewport. */
export function isAbove(element: Element, other: Element | undefined, x: number, y: number): boolean {
  const stack = (element.getRootNode() as Document | ShadowRoot).elementsFromPoint(x, y);
  const own = stack.indexOf(element);
  return own >= 0 && (!other || stack.indexOf(other) > own);
}
