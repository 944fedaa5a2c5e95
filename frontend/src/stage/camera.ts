// The geometry of zooming and panning. Every pane of a stage looks through one camera.
import type { Box } from "../manifest";

export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

/** Where the image's top left corner is in the pane, and the pane's pixels per image pixel. */
export interface Camera extends Point {
  scale: number;
}

export interface View {
  pane: Size;
  image: Size;
}

/** The point of the image at the pane's centre, and the scale. It means the same in a pane of any size. */
export interface Spot extends Point {
  scale: number;
}

const margin = 16;
const maxScale = 64;
const maxRows = 12_000;

/** Shows the image's whole width from its top, and never enlarges it. */
export function fit(view: View): Camera {
  const scale = Math.min(1, Math.max(1, view.pane.width - 2 * margin) / view.image.width);
  return confine({ x: margin, y: margin, scale }, view);
}

/** Centres the image where it is smaller than the pane, and keeps it from leaving where it is larger. */
export function confine({ x, y, scale }: Camera, { pane, image }: View): Camera {
  const along = (offset: number, room: number, length: number) =>
    length + 2 * margin <= room ? (room - length) / 2 : Math.min(margin, Math.max(room - length - margin, offset));
  return { x: along(x, pane.width, image.width * scale), y: along(y, pane.height, image.height * scale), scale };
}

export function pan(camera: Camera, by: Point, view: View): Camera {
  return confine({ ...camera, x: camera.x + by.x, y: camera.y + by.y }, view);
}

/** Changes the scale while the image pixel under the anchor stays there. */
export function zoom(camera: Camera, wanted: number, view: View, anchor?: Point): Camera {
  const { x, y } = anchor ?? { x: view.pane.width / 2, y: view.pane.height / 2 };
  const scale = allowed(wanted, view);
  const ratio = scale / camera.scale;
  return confine({ x: x - (x - camera.x) * ratio, y: y - (y - camera.y) * ratio, scale }, view);
}

/** Centres a box, or shows its start if the pane cannot hold it. */
export function centre({ scale }: Camera, box: Box, view: View): Camera {
  const along = (start: number, length: number, room: number) => Math.max(margin, (room - length * scale) / 2) - start * scale;
  return confine({ x: along(box.x, box.width, view.pane.width), y: along(box.y, box.height, view.pane.height), scale }, view);
}

/** Comes close enough to read a box, without enlarging it more than twice. */
export function approach(camera: Camera, box: Box, view: View): Camera {
  const filling = Math.min(view.pane.width / box.width, view.pane.height / box.height) * 0.8;
  return centre({ ...camera, scale: Math.max(fit(view).scale, Math.min(Math.max(2, camera.scale), filling)) }, box, view);
}

/** Fits the image, and scrolls down if the first change would be out of sight. */
export function opening(view: View, first: Box | undefined): Camera {
  const camera = fit(view);
  const hidden = first && camera.y + first.y * camera.scale > view.pane.height - 3 * margin;
  return hidden ? centre(camera, first, view) : camera;
}

export function spotOf({ x, y, scale }: Camera, { pane }: View): Spot {
  return { x: (pane.width / 2 - x) / scale, y: (pane.height / 2 - y) / scale, scale };
}

export function lookAt(spot: Spot, view: View): Camera {
  const scale = allowed(spot.scale, view);
  return { x: view.pane.width / 2 - spot.x * scale, y: view.pane.height / 2 - spot.y * scale, scale };
}

/** The image's pixel at a point of the pane, which may lie outside the image. */
export function pixelAt({ x, y, scale }: Camera, point: Point): Point {
  return { x: Math.floor((point.x - x) / scale), y: Math.floor((point.y - y) / scale) };
}

export function contains({ width, height }: Size, { x, y }: Point): boolean {
  return x >= 0 && y >= 0 && x < width && y < height;
}

/** Where the middle of an image's pixel is in the pane. */
export function pointOf({ x, y, scale }: Camera, pixel: Point): Point {
  return { x: x + (pixel.x + 0.5) * scale, y: y + (pixel.y + 0.5) * scale };
}

export function inSight(camera: Camera, pixel: Point, { pane }: View): boolean {
  return contains(pane, pointOf(camera, pixel));
}

/** Zooming out ends with the whole image in view, or where too many of its bands would be drawn at once. */
function allowed(scale: number, view: View): number {
  const whole = Math.max(1, view.pane.height - 2 * margin) / Math.min(maxRows, view.image.height);
  return Math.max(Math.min(fit(view).scale, whole), Math.min(maxScale, scale));
}
