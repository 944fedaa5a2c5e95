// Fetches a pair's images, and keeps the pictures of the last few pairs.
import type { Band, Entry, Methods, PairRequest, Rules } from "../engine/protocol";
import type { Box, Shot } from "../manifest";
import { type Difference, differenceOf, pictureOf, releaseDifference, type Subject } from "../shot/study";
import { type Picture, release } from "../stage/picture";
import { readObject } from "../store";

export interface Side {
  picture: Picture;
  /** The areas that were painted over when it was captured. */
  masks: Box[];
  motionKeys: string[] | undefined;
}

export interface Inspection extends Subject {
  base: Side | undefined;
  head: Side | undefined;
  rules: Rules;
  /** Under the rules, if there are two images. */
  difference: Difference | undefined;
}

export function fetchImages({ base, head }: Entry): Promise<(ArrayBuffer | undefined)[]> {
  const missing = { title: "An image is missing", advice: "It may have been deleted with an old build. Capture that build again." };
  return Promise.all([base, head].map((shot) => shot?.imageKeys && readObject(shot.imageKeys, missing)));
}

export function inspectionOf(entry: Entry, pair: PairRequest, reply: Methods["inspect"][1], bands: Band[]): Inspection {
  const subject = { pair, images: () => fetchImages(entry) };
  const [base, head] = (["base", "head"] as const).map((layer) => {
    const side = reply[layer];
    return side && { picture: pictureOf(subject, layer, side.sheet, bands), masks: side.masks ?? [], motionKeys: side.motionKeys };
  });
  return { ...subject, base, head, rules: reply.rules, difference: reply.finding && differenceOf(subject, reply.finding, bands) };
}

function releaseInspection({ base, head, difference }: Inspection): void {
  release(base?.picture);
  release(head?.picture);
  releaseDifference(difference);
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
    this.#held.get(position)?.inspection.then(releaseInspection, () => {});
    this.#held.delete(position);
  }
}
