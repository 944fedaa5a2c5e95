// Questions to the engine about the pair on the stage, and the pictures that come back.
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { engine } from "../engine/client";
import { type Band, type Finding, layers, type Lens, type PairRequest, type Question, type Sheet, type Studies } from "../engine/protocol";
import type { Box } from "../manifest";
import { problemOf } from "../problem";
import { Detail, type Picture, release } from "../stage/picture";
import type { Loaded } from "../ui/states";

export interface Subject {
  pair: PairRequest;
  images(): Promise<(ArrayBuffer | undefined)[]>;
}

/** The engine keeps one pair's images between questions, and is sent them only when it asks. */
export async function ask<M extends keyof Studies>({ pair, images }: Subject, method: M, question: Question): Promise<{ reply: Studies[M]; bands: Band[] }> {
  const call = (objects: (ArrayBuffer | undefined)[]) => engine.callWithBands<keyof Studies>(method, { ...pair, question }, ...objects);
  const first = await call([]);
  const { reply, bands } = first.reply === null ? await call(await images()) : first;
  return { reply: reply as Studies[M], bands };
}

export function pictureOf(subject: Subject, layer: (typeof layers)[number], sheet: Sheet, bands: Band[], lens: Lens = {}): Picture {
  const sharpen = async (y: number) => (await ask(subject, "detail", { layer: layers.indexOf(layer), y, lens })).bands[0]?.bitmap;
  return { ...sheet, bands: bands.filter((band) => band.layer === layer), detail: new Detail(sharpen) };
}

/** A finding with its stencils. */
export interface Difference extends Finding {
  regions: Box[];
  changed: Picture;
  excused: Picture;
}

export function differenceOf(subject: Subject, finding: Finding, bands: Band[], lens?: Lens): Difference {
  const stencil = (layer: "changed" | "excused") => pictureOf(subject, layer, finding.sheet, bands, lens);
  return { ...finding, regions: finding.regions ?? [], changed: stencil("changed"), excused: stencil("excused") };
}

export function releaseDifference(difference: Difference | undefined): void {
  release(difference?.changed);
  release(difference?.excused);
}

export async function explore(subject: Subject, lens: Lens): Promise<Difference> {
  const { reply, bands } = await ask(subject, "explore", { lens });
  return differenceOf(subject, reply, bands, lens);
}

/**
 * Follows a key that changes faster than answers come: one load runs at a time, keys that were
 * passed meanwhile are skipped, and the last answer stays until the next. No key means no answer.
 */
export function useLatest<T>(key: string | undefined, load: () => Promise<T>, dispose?: (value: T) => void): Loaded<T> & { stale: boolean } {
  const [state, setState] = useState<Loaded<T> & { key?: string }>({});
  const { current: work } = useRef({ queue: Promise.resolve(), key });
  useLayoutEffect(() => {
    work.key = key;
    if (key === undefined) {
      if (state.key !== undefined) setState({});
      return undefined;
    }
    work.queue = work.queue.then(async () => {
      if (work.key !== key) return;
      try {
        const value = await load();
        if (work.key === undefined) dispose?.(value);
        else setState({ key, value });
      } catch (error) {
        if (work.key !== undefined) setState({ key, problem: problemOf(error) });
      }
    });
    return () => void (work.key = undefined);
    // oxlint-disable-next-line exhaustive-deps -- the key stands for all that load reads
  }, [key]);
  useLayoutEffect(() => () => void (state.value && dispose?.(state.value)), [state.value, dispose]);
  return key === undefined ? { stale: false } : { ...state, stale: state.key !== key };
}
