// From a rendered subject to its screenshot.

import { now, type Timer } from "./clock";
import { type Elements, recordElements } from "./elements";
import { croppedClip, pageClip } from "./extent";
import { ask, type Clip } from "./host";
import { type Box, findMasks, paintMasks } from "./masks";
import { note } from "./notes";
import { drain, isBusy } from "./pending";
import { changes, discoverRoots, roots } from "./roots";
import { pass, quiet, runTimers } from "./settle";
import { finishAnimations, hideCaret, still } from "./stillness";
import { endViewAnimations, revealOnScroll, scrollPage, STOP_MS } from "./tour";
import { type Census, looksBusy, onlyLostContent, reverted, takeCensus } from "./transient";

export interface ShotOptions {
  /** Virtual milliseconds that must pass before the shot. */
  delay: number;
  mask: string[] | null;
  maskFrames: boolean;
  waitFor: string;
  /** Hold animations at their start, not their end. */
  firstFrame: boolean;
  /** Film the subject, in place of shooting it. */
  record: boolean;
  /** Also record the elements that the shot shows. */
  causes: boolean;
  frame: "crop" | "page" | "viewport";
  /** Stop the clock at this checkpoint, which an earlier attempt found to show the most. */
  stopAt: number;
}

export interface Outcome {
  masks?: Box[];
  elements?: Elements | undefined;
  /** Nothing was shot: render the subject again, and stop at this checkpoint. */
  stopAt?: number;
  /** Nothing was shot: an earlier subject left something behind that this one could show. */
  contaminated?: boolean;
  /** Nothing was shot: the play function failed with this message. */
  playError?: string;
  /** Fingerprints of stylesheets. See residue.ts. */
  blamed?: number[];
  injected?: number[];
  backdrop?: number;
  /** A recording ran out of time at this moment, with these elements still moving. */
  cutOffAt?: number;
  moving?: string[];
}

export const HORIZON_MS = 3000;
// A page that still shows a loader at the horizon is given this long.
const BUSY_HORIZON_MS = 15_000;
// A checkpoint is the moment before a timer that was set at least this far ahead.
const CHECKPOINT_DELAY_MS = 500;
const MAX_CHECKPOINTS = 12;
const MAX_RETAKES = 4;

/** Runs the clock to the horizon. Returns the checkpoint to shoot in its place, if content left. */
export async function comeToRest(options: ShotOptions, quietAlready = false, beforePlay?: Census): Promise<number | undefined> {
  const start = now();
  const checkpoints: Census[] = [];
  let stopped = false;
  let counted = "";
  const mayFire = (timer: Timer) => {
    const elapsed = timer.at - start;
    const waitsForLoader = () => elapsed <= BUSY_HORIZON_MS && timer.kind === "timeout" && timer.delay >= CHECKPOINT_DELAY_MS && looksBusy();
    if (stopped || (elapsed > Math.max(HORIZON_MS, options.delay) && !waitsForLoader())) return false;
    const firing = `${timer.id} ${timer.at}`;
    if (timer.delay >= CHECKPOINT_DELAY_MS && elapsed > options.delay && checkpoints.length < MAX_CHECKPOINTS && firing !== counted) {
      counted = firing;
      stopped = checkpoints.push(takeCensus()) === options.stopAt;
    }
    return !stopped;
  };
  const known = roots().length;
  discoverRoots();
  if (!quietAlready || roots().length !== known) await quiet();
  await runTimers(mayFire);
  if (stopped) {
    note("transient", "shot before content that dismisses itself had left");
    return undefined;
  }
  if (finishAnimations()) await quiet();
  if (checkpoints.length > 0 && options.stopAt === 0) {
    const last = takeCensus();
    const fullest = checkpoints.filter((census) => onlyLostContent(census, last)).toSorted((a, b) => b.size - a.size)[0];
    const chosen = fullest ?? checkpoints.find((census) => beforePlay && reverted(beforePlay, census, last));
    if (chosen) return checkpoints.indexOf(chosen) + 1;
  }
  if (options.frame === "viewport") return undefined;
  await revealOnScroll(HORIZON_MS);
  endViewAnimations();
  return undefined;
}

function chooseClip(frame: ShotOptions["frame"]): Clip {
  if (frame === "page") return pageClip();
  const viewport = { width: innerWidth, height: innerHeight, overflows: false };
  if (frame === "viewport") return viewport;
  const clip = croppedClip();
  if (!clip) note("blank", "nothing was painted");
  return clip ?? viewport;
}

let shooting = false;

/** The browser announces a resize for a shot past the viewport, though nothing has changed its size. */
export function hideShotsFromPage(): void {
  for (const target of [window, visualViewport]) {
    target?.addEventListener("resize", (event) => shooting && event.stopImmediatePropagation(), true);
  }
}

/** Takes the screenshot, and takes it again for as long as taking it changes the page. */
export async function takeShot(options: ShotOptions): Promise<Outcome> {
  for (let retakes = 0; ; retakes++) {
    if (scrollPage(0)) await pass(STOP_MS);
    const clip = chooseClip(options.frame);
    const masks = findMasks(options.mask ?? [], options.maskFrames);
    const undo = [hideCaret(), paintMasks(masks)];
    const before = changes();
    shooting = true;
    const { moved } = await ask<{ moved: boolean }>({ ask: "screenshot", clip });
    shooting = false;
    await drain();
    still();
    const stable = !moved && !isBusy() && changes() === before;
    for (const restore of undo) restore();
    if (!stable && retakes === MAX_RETAKES) note("unsettled", `never settled: the page changed with each of ${retakes + 1} screenshots`);
    if (stable || retakes === MAX_RETAKES) return { masks, elements: options.causes ? recordElements(clip, masks) : undefined };
    await quiet();
  }
}

const MAX_PRELOADED_FACES = 64;

/** Loads fonts before they are used, so that text measures the same in a new page as in a used one. */
export function preloadFonts(): void {
  const faces = roots().flatMap((root) => [...((root as Document).fonts ?? [])]);
  const coversLatin = (face: FontFace) => /U\+(0+|0*20|0*41)-/i.test(face.unicodeRange);
  for (const face of faces.filter(coversLatin).slice(0, MAX_PRELOADED_FACES)) {
    if (face.status === "unloaded") face.load().catch(() => {});
  }
}
