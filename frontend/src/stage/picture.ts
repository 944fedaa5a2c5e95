import type { Size } from "./camera";

/**
 * An image cut into horizontal bands. No browser draws a 40,000 px bitmap reliably, and a pane
 * only touches the bands in view. A band that is wholly transparent may be left out.
 */
export interface Picture extends Size {
  bands: { y: number; bitmap: ImageBitmap }[];
}

/** Frees the bitmaps now: the garbage collector does not see how large they are. */
export function release(picture: Picture | undefined): void {
  for (const { bitmap } of picture?.bands.splice(0) ?? []) bitmap.close();
}
