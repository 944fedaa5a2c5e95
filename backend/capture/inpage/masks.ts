// Paints over what must not be compared. Styles are set through the CSSOM, which no
// Content-Security-Policy forbids.

import { note } from "./notes";
import { intersect, pageBox, queryAll, select, styleOf } from "./roots";

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const MARKED = '[data-onionskin="mask"], [data-chromatic="ignore"], .chromatic-ignore';
const COLOUR = "#808080";

function isForeign(frame: HTMLIFrameElement): boolean {
  return /^https?:/.test(frame.src) && !frame.srcdoc && !frame.contentDocument;
}

/** The part of an element that its scrolling and clipping ancestors leave visible. */
function visibleBox(element: Element): DOMRect {
  let box = pageBox(element);
  for (let inner = element; !/absolute|fixed/.test(styleOf(inner).position); ) {
    const outer = inner.assignedSlot ?? inner.parentElement ?? (inner.parentNode as ShadowRoot | null)?.host;
    if (!outer || outer === element.ownerDocument.body) break;
    const { overflowX, overflowY, display } = styleOf(outer);
    if (overflowX !== "visible" && overflowY !== "visible" && !/^(inline|contents)$/.test(display)) box = intersect(box, pageBox(outer));
    inner = outer;
  }
  return box;
}

/** An element that makes no box of its own is masked by its children's. */
function boxes(element: Element): DOMRect[] {
  if (styleOf(element).display === "contents") return [...element.children].flatMap(boxes);
  return element.checkVisibility({ visibilityProperty: true }) ? [visibleBox(element)] : [];
}

export function findMasks(selectors: string[], maskFrames: boolean): Box[] {
  // The browser does not draw a frame from another origin outside the viewport.
  const frames = queryAll<HTMLIFrameElement>("iframe").filter(isForeign);
  const undrawn = frames.filter((frame) => maskFrames || pageBox(frame).top >= innerHeight);
  for (const frame of undrawn) if (boxes(frame).length > 0) note("frame", `masked a frame from ${new URL(frame.src).origin}`);
  return [...new Set([...[MARKED, ...selectors].flatMap(select), ...undrawn])]
    .flatMap(boxes)
    .filter((box) => box.width > 0 && box.height > 0)
    .map((box) => {
      const [x, y] = [Math.floor(box.left), Math.floor(box.top)];
      return { x, y, width: Math.ceil(box.right) - x, height: Math.ceil(box.bottom) - y };
    });
}

/** Covers the boxes, above dialogs too. The result uncovers them. */
export function paintMasks(masks: Box[]): () => void {
  if (masks.length === 0) return () => {};
  const host = document.createElement("div");
  host.style.cssText = "all: initial !important; display: contents !important";
  const layer = host.attachShadow({ mode: "closed" }).appendChild(document.createElement("div"));
  layer.popover = "manual";
  layer.style.cssText = "all: initial; position: absolute; left: 0; top: 0; pointer-events: none";
  for (const { x, y, width, height } of masks) {
    const patch = layer.appendChild(document.createElement("div"));
    patch.style.cssText = `position: absolute; left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px;
      background: ${COLOUR}; forced-color-adjust: none`;
  }
  document.documentElement.append(host);
  layer.showPopover();
  return () => host.remove();
}
