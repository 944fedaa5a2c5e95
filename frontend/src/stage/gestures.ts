import type { Point } from "./camera";

export interface Gestures {
  pan(by: Point): void;
  zoom(factor: number, anchor: Point): void;
  /** The mouse is at a point, or has left. */
  hover(at: Point | undefined): void;
  tap(at: Point): void;
}

const lineHeight = 32;
/** How far a finger may slip in a tap. */
const tapSlack = 5;

/** Turns dragging, the wheel, pinching and double clicks on an element into pans and zooms, and reports pointing. */
export function watchGestures(element: HTMLElement, gestures: Gestures): () => void {
  const controller = new AbortController();
  const options = { signal: controller.signal, passive: false };
  const pointers = new Map<number, Point>();
  let travelled = 0;
  const pointOf = (event: MouseEvent): Point => ({ x: event.offsetX, y: event.offsetY });

  element.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, pointOf(event));
    travelled = pointers.size > 1 ? Infinity : 0;
  }, options);

  element.addEventListener("pointermove", (event) => {
    const from = pointers.get(event.pointerId);
    const to = pointOf(event);
    if (!from) return gestures.hover(to);
    travelled += distance(from, to);
    const other = [...pointers.values()].find((point) => point !== from);
    pointers.set(event.pointerId, to);
    if (other) gestures.zoom(distance(to, other) / distance(from, other), { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 });
    gestures.pan({ x: (to.x - from.x) / pointers.size, y: (to.y - from.y) / pointers.size });
  }, options);

  element.addEventListener("pointerup", (event) => pointers.has(event.pointerId) && travelled <= tapSlack && gestures.tap(pointOf(event)), options);
  element.addEventListener("pointerleave", () => gestures.hover(undefined), options);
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

/** Handlers that report where a pointer is dragged over an element's parent, as fractions of its size. */
export function dragWithinParent(moved: (at: Point) => void) {
  const report = (event: PointerEvent) => {
    const element = event.currentTarget as HTMLElement;
    if (event.type === "pointerdown") element.setPointerCapture(event.pointerId);
    const room = element.parentElement?.getBoundingClientRect();
    if (!room || !element.hasPointerCapture(event.pointerId)) return;
    const fraction = (offset: number, length: number) => Math.max(0, Math.min(1, offset / length));
    moved({ x: fraction(event.clientX - room.x, room.width), y: fraction(event.clientY - room.y, room.height) });
  };
  return { onPointerDown: report, onPointerMove: report };
}
