import type { Point } from "./camera";

export interface Gestures {
  pan(by: Point): void;
  zoom(factor: number, anchor: Point): void;
}

const lineHeight = 32;

/** Turns dragging, the wheel, pinching and double clicks on an element into pans and zooms. */
export function watchGestures(element: HTMLElement, gestures: Gestures): () => void {
  const controller = new AbortController();
  const options = { signal: controller.signal, passive: false };
  const pointers = new Map<number, Point>();
  const pointOf = (event: MouseEvent): Point => ({ x: event.offsetX, y: event.offsetY });

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
  }, options);

  element.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    if (!from) return;
    const to = pointOf(event);
    const other = [...pointers.values()].find((point) => point !== from);
    pointers.set(event.pointerId, to);
    if (other) gestures.zoom(distance(to, other) / distance(from, other), { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
    gestures.pan({ x: (to.x - from.x) / pointers.size, y: (to.y - from.y) / pointers.size });
  }, options);

  element.addEventListener("lostpointercapture", (event) => pointers.delete(event.pointerId), options);
  element.addEventListener("dblclick", (event) => gestures.zoom(event.shiftKey ? 0.5 : 2, pointOf(event)), options);

  element.addEventListener("wheel", (event) => {
    event.preventDefault();
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : lineHeight;
    const [x, y] = [-event.deltaX * unit, -event.deltaY * unit];
    // A trackpad's pinch arrives as small steps of the wheel with Ctrl; a mouse's steps are large.
    if (event.ctrlKey || event.metaKey) gestures.zoom(Math.exp(Math.max(-30, Math.min(30, y)) / 100), pointOf(event));
    else gestures.pan({ x, y });
  }, options);

  return () => controller.abort();
}

function distance(a: Point, b: Point): number {
  return Math.max(1, Math.hypot(a.x - b.x, a.y - b.y));
}
