import { signal } from "@preact/signals";
import type { Size } from "./camera";

/**
 * An image cut into horizontal bands. No browser draws a 40,000 px bitmap reliably, and a pane
 * only touches the bands in view. A band that is wholly transparent may be left out.
 */
export interface Picture extends Size {
  /** How many of the picture's pixels, each way, one pixel of a band stands for. */
  step: number;
  bands: { y: number; bitmap: ImageBitmap }[];
  detail: Detail;
}

/** More than the tallest pane shows at the scale where detail begins. */
const maxDetailBands = 12;

/** The full-size bands of a picture that is too large to hold at full size. They are made as they come into view. */
export class Detail {
  /** Least recently drawn first. */
  readonly #bands = new Map<number, ImageBitmap | undefined>();
  readonly #arrivals = signal(0);
  readonly #load: (y: number) => Promise<ImageBitmap | undefined>;
  #state: "idle" | "loading" | "released" = "idle";

  constructor(load: (y: number) => Promise<ImageBitmap | undefined>) {
    this.#load = load;
  }

  /** An effect that is refused a band runs again when one arrives, so bands scrolled past are never made. */
  at(y: number): ImageBitmap | undefined {
    void this.#arrivals.value;
    const bitmap = this.#bands.get(y);
    if (this.#bands.delete(y)) this.#bands.set(y, bitmap);
    else if (this.#state === "idle") void this.#fetch(y);
    return bitmap;
  }

  release(): void {
    this.#state = "released";
    this.#keep(0);
  }

  async #fetch(y: number): Promise<void> {
    this.#state = "loading";
    // If the band cannot be made, the reduced one stays in its place.
    this.#bands.set(y, await this.#load(y).catch(() => undefined));
    if (this.#state !== "loading") return this.#keep(0);
    this.#state = "idle";
    this.#keep(maxDetailBands);
    this.#arrivals.value++;
  }

  #keep(most: number): void {
    for (const [y, bitmap] of this.#bands) {
      if (this.#bands.size <= most) return;
      this.#bands.delete(y);
      if (bitmap) free(bitmap);
    }
  }
}

/** Frees the bitmaps now: the garbage collector does not see how large they are. */
export function release(picture: Picture | undefined): void {
  picture?.detail.release();
  for (const { bitmap } of picture?.bands.splice(0) ?? []) free(bitmap);
}

export type Source = ImageBitmap | HTMLCanvasElement;

const halves = new WeakMap<Source, HTMLCanvasElement>();

/** Halves an image until it is within twice the size to draw. Beyond that WebKit skips pixels, and text crumbles. */
export function reduced(source: Source, scale: number): Source {
  if (scale >= 0.5 || source.width === 1) return source;
  let half = halves.get(source);
  if (!half) {
    half = document.createElement("canvas");
    half.width = Math.ceil(source.width / 2);
    half.height = Math.ceil(source.height / 2);
    half.getContext("2d")?.drawImage(source, 0, 0, half.width, half.height);
    halves.set(source, half);
  }
  return reduced(half, scale * 2);
}

export function free(source: Source): void {
  const half = halves.get(source);
  if (half) free(half);
  if (source instanceof ImageBitmap) source.close();
  else source.width = source.height = 0;
}
