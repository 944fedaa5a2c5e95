// Fetches a pair's images, and keeps the pictures of the last few pairs.
import type { Band, Entry } from "../engine/protocol";
import type { Box, Shot } from "../manifest";
import { type Picture, release } from "../stage/picture";
import { readObject } from "../store";

export interface Inspection {
  base: Picture | undefined;
  head: Picture | undefined;
  mask: Picture | undefined;
  changedPixels: number;
  regions: Box[];
}

export function fetchImages({ base, head }: Entry): Promise<(ArrayBuffer | undefined)[]> {
  const missing = { title: "An image is missing", advice: "It may have been deleted with an old build. Capture that build again." };
  return Promise.all([base, head].map((shot) => shot?.imageKeys && readObject(shot.imageKeys, missing)));
}

export function pictureOf(all: Band[], layer: Band["layer"]): Picture | undefined {
  const bands = all.filter((band) => band.layer === layer);
  const last = bands.at(-1);
  return last && { width: last.bitmap.width, height: last.y + last.bitmap.height, bands };
}

export function pixelsOf(shot: Shot | undefined): number {
  return (shot?.width ?? 0) * (shot?.height ?? 0);
}

const maxPairs = 4;
const maxPixels = 48_000_000;

export class InspectionCache {
  /** Oldest first. */
  readonly #held = new Map<number, { pixels: number; inspection: Promise<Inspection> }>();
  /** The pair on the stage, which is never dropped. */
  shown = -1;

  has(entry: Entry): boolean {
    return this.#held.has(entry.position);
  }

  get(entry: Entry, load: () => Promise<Inspection>): Promise<Inspection> {
    const held = this.#held.get(entry.position) ?? { pixels: pixelsOf(entry.base) + pixelsOf(entry.head), inspection: load() };
    this.#held.delete(entry.position);
    this.#held.set(entry.position, held);
    // A failure is not kept, so opening the shot again tries again.
    held.inspection.catch(() => this.#held.get(entry.position) === held && this.#held.delete(entry.position));
    for (const position of this.#held.keys()) {
      const pixels = [...this.#held.values()].reduce((sum, pair) => sum + pair.pixels, 0);
      if (position !== this.shown && (this.#held.size > maxPairs || pixels > maxPixels)) this.#drop(position);
    }
    return held.inspection;
  }

  clear(): void {
    for (const position of this.#held.keys()) this.#drop(position);
  }

  #drop(position: number): void {
    this.#held.get(position)?.inspection.then(({ base, head, mask }) => [base, head, mask].forEach(release), () => {});
    this.#held.delete(position);
  }
}
