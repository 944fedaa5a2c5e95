// The virtual clock. Time stands still until a timer is fired, so a page that waits two seconds
// costs nothing, and ends in the same state on a fast machine and a slow one.

import { type Method, type Realm, wrapAccessor } from "./native";

export interface Timer {
  id: number;
  at: number;
  delay: number;
  kind: "timeout" | "interval" | "frame";
  run: () => void;
}

export const FRAME_MS = 16;
// Drawing without a GPU is slow, so a WebGL scene gets few frames after its first ones.
const SMOOTH_WEBGL_FRAMES = 30;
const COARSE_FRAME_MS = 6 * FRAME_MS;
// A loop that spins until the clock moves would never end, so this many reads move it.
const SPINNING_READS = 200_000;

const timers = new Map<number, Timer>();
let lastId = 0;
let time = 0;
let reads = 0;
let frameAt = 0;
let frames = 0;
let heavyFrames = false;

export const now = () => time;
export const newestTimerId = () => lastId;
export const pendingTimers = () => [...timers.values()];

/** The time as the page sees it. */
export function read(): number {
  if (++reads > SPINNING_READS) time++;
  return time;
}

/** Turns the clock back to zero. Pending timers keep the time that they had left. */
export function rewind(): void {
  for (const timer of timers.values()) timer.at = timer.kind === "timeout" ? timer.at - time : timer.delay;
  time = reads = frameAt = frames = 0;
  heavyFrames = false;
}

export function expectHeavyFrames(): void {
  heavyFrames = true;
}

export function schedule(kind: Timer["kind"], delay: number, run: () => void): number {
  timers.set(++lastId, { id: lastId, at: time + delay, delay, kind, run });
  return lastId;
}

export function cancel(id?: number): void {
  timers.delete(Number(id));
}

export function nextTimer(): Timer | undefined {
  let next: Timer | undefined;
  for (const timer of timers.values()) if (!next || timer.at < next.at) next = timer;
  return next;
}

export function advanceTo(moment: number): void {
  time = Math.max(time, moment);
}

export function fire(timer: Timer): void {
  advanceTo(timer.at);
  reads = 0;
  if (timer.kind === "interval") timer.at = time + timer.delay;
  else timers.delete(timer.id);
  timer.run();
}

function untilNextFrame(): number {
  if (frameAt <= time) {
    frameAt = time + (heavyFrames && ++frames > SMOOTH_WEBGL_FRAMES ? COARSE_FRAME_MS : FRAME_MS);
  }
  return frameAt - time;
}

export function installClock(realm: Realm): void {
  const guarded = (callback: Method | string, args: () => unknown[]) => () => {
    try {
      // oxlint-disable-next-line no-eval -- setTimeout takes source text too
      if (typeof callback === "string") realm.eval(callback);
      else callback?.apply(realm, args());
    } catch (error) {
      realm.reportError(error);
    }
  };
  // Each timer takes at least 1 ms: Vue drops an event that is no newer than its listener.
  const timer =
    (kind: Timer["kind"]) =>
    (callback: Method | string, delay?: number, ...args: unknown[]) =>
      schedule(kind, Math.max(1, Number(delay) | 0), guarded(callback, () => args));
  const idleDeadline = () => {
    let left = 50;
    return [{ didTimeout: false, timeRemaining: () => Math.max(0, (left -= 0.01)) }];
  };
  Object.assign(realm, {
    setTimeout: timer("timeout"),
    setInterval: timer("interval"),
    requestAnimationFrame: (callback: Method) => schedule("frame", untilNextFrame(), guarded(callback, () => [time])),
    requestIdleCallback: (callback: Method) => schedule("timeout", 1, guarded(callback, idleDeadline)),
    clearTimeout: cancel,
    clearInterval: cancel,
    cancelAnimationFrame: cancel,
    cancelIdleCallback: cancel,
  });
  realm.Performance.prototype.now = read;
  wrapAccessor(realm.Event.prototype, "timeStamp", "get", () => now);
}
