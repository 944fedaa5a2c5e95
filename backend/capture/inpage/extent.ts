// Finds how far to the right and down anything is painted. It errs towards too far.

import type { Clip } from "./host";
import { shadowOf, styleOf } from "./roots";

const MARGIN = 16;
const TRANSPARENT = "rgba(0, 0, 0, 0)";
const SELF_PAINTING = new Set("img svg canvas video audio iframe embed object input textarea select button progress meter math".split(" "));

interface Corner {
  right: number;
  bottom: number;
}

/** What an element's ancestors do to its paint. */
interface Inherited {
  /** Where overflow is cut off: for content in the flow, and for absolutely positioned content. */
  clip: Corner;
  absoluteClip: Corner;
  /** How far filters spread it. */
  spread: number;
}

const UNCLIPPED: Corner = { right: Infinity, bottom: Infinity };
const range = new Range();

/** An upper bound on how far a list of shadows or filters reaches to the right or down. */
function reach(effects: string): number {
  if (effects === "none") return 0;
  const plain = effects.replaceAll(/(rgba?|color|oklch|oklab|lab|lch)\([^)]*\)/g, "");
  // A filter's blur is a standard deviation, twice a shadow's, and each filter spreads the one before.
  const areFilters = plain.includes("(");
  const reaches = plain.split(areFilters ? ")" : ",").map((effect) => {
    const lengths = (effect.match(/-?[\d.]+(?=px)/g) ?? []).map(Number);
    const [x = 0, y = 0, blur = 0, spread = 0] = effect.includes("blur") ? [0, 0, ...lengths] : lengths;
    return effect.includes("inset") ? 0 : Math.max(0, Math.max(x, y) + (areFilters ? 3 : 1.5) * blur + spread);
  });
  return areFilters ? reaches.reduce((sum, length) => sum + length) : Math.max(...reaches);
}

function paintsBox(style: CSSStyleDeclaration): boolean {
  return (
    style.backgroundColor !== TRANSPARENT ||
    style.borderWidth !== "0px" ||
    style.backgroundImage !== "none" ||
    style.boxShadow !== "none" ||
    style.outlineStyle !== "none" ||
    style.backdropFilter !== "none" ||
    style.borderImageSource !== "none"
  );
}

function boxReach(style: CSSStyleDeclaration): number {
  const outline = style.outlineStyle === "none" ? 0 : parseFloat(style.outlineWidth) + parseFloat(style.outlineOffset);
  return Math.max(reach(style.boxShadow), outline);
}

/** Overflow on the root and the body belongs to the viewport, and some boxes ignore it. */
function canClip(element: Element, style: CSSStyleDeclaration): boolean {
  return element !== document.documentElement && element !== document.body && !/^(inline|contents|table-row.*)$/.test(style.display);
}

class Extent implements Corner {
  right = 0;
  bottom = 0;

  private add(box: Corner, grow: number, clip: Corner): void {
    this.right = Math.max(this.right, Math.min(box.right + grow, clip.right));
    this.bottom = Math.max(this.bottom, Math.min(box.bottom + grow, clip.bottom));
  }

  visit(element: Element, outer: Inherited): void {
    if (this.right >= innerWidth - MARGIN && this.bottom >= innerHeight - MARGIN) return;
    const style = styleOf(element);
    if (style.display === "none" || style.opacity === "0") return;
    const { position } = style;
    const clip = position === "fixed" ? UNCLIPPED : position === "absolute" ? outer.absoluteClip : outer.clip;
    const spread = outer.spread + reach(style.filter);
    const visible = style.visibility === "visible";
    const box = element.getBoundingClientRect();
    const isCanvas = element === document.documentElement || (element === document.body && bodyPaintsCanvas());

    if (isCanvas ? style.backgroundImage !== "none" : element.matches(":modal")) this.add(UNCLIPPED, 0, UNCLIPPED);
    else if (element.matches(":popover-open") && paintsBox(styleOf(element, "::backdrop"))) this.add(UNCLIPPED, 0, UNCLIPPED);
    const paints = isCanvas
      ? style.borderWidth !== "0px" || style.boxShadow !== "none"
      : SELF_PAINTING.has(element.localName) || "ownerSVGElement" in element || paintsBox(style);
    if (visible && paints && (box.width > 0 || box.height > 0)) this.add(box, spread + boxReach(style), clip);

    const inner = { ...clip };
    if (canClip(element, style)) {
      if (style.overflowX !== "visible") inner.right = Math.min(inner.right, box.right + spread);
      if (style.overflowY !== "visible") inner.bottom = Math.min(inner.bottom, box.bottom + spread);
    }
    // A drawing that cannot spill over is covered by its own box.
    if (element.localName === "svg" && style.overflow === "hidden") return;
    const inherited = { clip: inner, absoluteClip: position === "static" ? outer.absoluteClip : inner, spread };
    if (visible) {
      this.addPseudo(element, "::before", box, inherited);
      this.addPseudo(element, "::after", box, inherited);
      if (style.display.includes("list-item")) this.add({ right: box.left + MARGIN, bottom: box.bottom }, spread, inner);
    }
    for (const child of childrenOf(element)) {
      if (child.nodeType === Node.ELEMENT_NODE) this.visit(child as Element, inherited);
      else if (visible && child.nodeType === Node.TEXT_NODE && child.nodeValue?.trim()) {
        range.selectNode(child);
        // Glyphs of a large italic or script face stand out of their box.
        const overhang = Math.max(0, parseFloat(style.fontSize) / 4 - MARGIN / 2);
        this.add(range.getBoundingClientRect(), spread + overhang + reach(style.textShadow), inner);
      }
    }
  }

  /** A pseudo-element cannot be measured, so its place is worked out from its style. */
  private addPseudo(element: Element, name: string, own: DOMRect, outer: Inherited): void {
    const style = styleOf(element, name);
    const { content, position } = style;
    if (content === "none" || content === "normal" || style.display === "none" || style.opacity === "0") return;
    if (style.visibility !== "visible" || (/^"\s*"$/.test(content) && !paintsBox(style))) return;
    if (position === "fixed") return this.add(UNCLIPPED, 0, UNCLIPPED);

    const px = (...values: string[]) => values.reduce((sum, value) => sum + (parseFloat(value) || 0), 0);
    const padded = style.boxSizing === "border-box" ? 0 : 1;
    const width = px(style.width) + padded * px(style.paddingLeft, style.paddingRight, style.borderLeftWidth, style.borderRightWidth);
    const height = px(style.height) + padded * px(style.paddingTop, style.paddingBottom, style.borderTopWidth, style.borderBottomWidth);
    const [left, top] = [px(style.left, style.marginLeft), px(style.top, style.marginTop)];
    let box: Corner;
    if (position === "absolute") {
      const container = styleOf(element).position === "static" ? ((element as HTMLElement).offsetParent ?? element) : element;
      const origin = container.getBoundingClientRect();
      box = { right: origin.left + container.clientLeft + left + width, bottom: origin.top + container.clientTop + top + height };
    } else {
      box = { right: Math.max(own.right, own.left + width) + Math.max(0, left), bottom: Math.max(own.bottom, own.top + height) + Math.max(0, top) };
    }
    let moved = 0;
    if (style.transform !== "none" || style.translate !== "none" || style.scale !== "none" || style.rotate !== "none") {
      const { a, b, c, d, e, f } = new DOMMatrix(style.transform);
      const size = Math.max(width, height);
      const stretch = Math.max(Math.abs(a - 1) + Math.abs(c), Math.abs(b) + Math.abs(d - 1));
      const separate = style.translate + style.scale + style.rotate === "nonenonenone" ? 0 : size * Math.max(1, px(style.scale)) + reach(style.translate);
      moved = Math.max(e, f, 0) + stretch * size + separate;
    }
    const grow = outer.spread + moved + boxReach(style) + reach(style.filter) + reach(style.textShadow);
    this.add(box, grow, position === "absolute" ? outer.absoluteClip : outer.clip);
  }
}

/** The body's background fills the whole page unless the root has one of its own. */
function bodyPaintsCanvas(): boolean {
  const root = styleOf(document.documentElement);
  if (root.backgroundImage !== "none") return false;
  return root.backgroundColor === TRANSPARENT || root.backgroundColor === styleOf(document.body).backgroundColor;
}

export function childrenOf(element: Element): Iterable<Node> {
  const assigned = element.localName === "slot" ? (element as HTMLSlotElement).assignedNodes() : [];
  return assigned.length > 0 ? assigned : (shadowOf(element) ?? element).childNodes;
}

function extentOf(element: Element): Corner {
  const extent = new Extent();
  extent.visit(element, { clip: UNCLIPPED, absoluteClip: UNCLIPPED, spread: 0 });
  return extent;
}

export function paintsAnything(element: Element): boolean {
  const { right, bottom } = extentOf(element);
  return right > 0 && bottom > 0;
}

/** The viewport, or the whole page where that is larger. */
export function pageClip(): Clip {
  const page = document.scrollingElement ?? document.documentElement;
  const [viewWidth, viewHeight] = [page.clientWidth, page.clientHeight];
  const scroller = styleOf(document.documentElement).overflowX === "visible" && document.body ? document.body : document.documentElement;
  // What a page cuts off at its side, such as a closed menu, is not part of it.
  const width = /hidden|clip/.test(styleOf(scroller).overflowX) ? viewWidth : Math.max(viewWidth, page.scrollWidth);
  const height = Math.max(viewHeight, page.scrollHeight);
  return { width, height, overflows: width > viewWidth || height > viewHeight };
}

/** The page cut at the right and bottom to what is painted, or undefined if nothing is. */
export function croppedClip(): Clip | undefined {
  const page = pageClip();
  if (page.overflows) return page;
  const { right, bottom } = extentOf(document.documentElement);
  if (right <= 0 || bottom <= 0) return undefined;
  return {
    width: Math.min(page.width, Math.ceil(right) + MARGIN),
    height: Math.min(page.height, Math.ceil(bottom) + MARGIN),
    overflows: false,
  };
}
