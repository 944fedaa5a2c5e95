// Drives the virtual clock. Time moves only while the page is quiet, so how long a request took
// changes nothing.

import { advanceTo, fire, FRAME_MS, nextTimer, now, type Timer } from "./clock";
import { ask } from "./host";
import { realNow, within } from "./native";
import { sawRequest } from "./network";
import { deliverFrame, frameWanted } from "./observers";
import { awaitHeld, drain, isBusy } from "./pending";
import { changes } from "./roots";
import { still } from "./stillness";
import { awaitWorkers, repliesOwed, stirWorkers, workersStirred } from "./workers";

// A page that changes in answer to every frame or task is let go after this many rounds.
const MAX_RESTLESS_ROUNDS = 30;
// Asking Go about requests costs a round trip, so short timers run in batches of this much time.
const BATCH_MS = 10 * FRAME_MS;

/** Waits for the network, and reports whether it had anything to do since the last time. */
async function awaitRequests(): Promise<boolean> {
  for (let waited = false; ; waited = true) {
    // With a service worker, the page itself may be what a request waits for.
    const patience = navigator.serviceWorker?.controller ? 2 : 200;
    const { moved, pending } = await ask<{ moved: boolean; pending: number }>({ ask: "requests", patience });
    if (pending <= repliesOwed()) return moved || waited;
  }
}

/** Returns when nothing is left to happen without the clock. */
export async function quiet(thorough = true): Promise<void> {
  for (let restless = 0; restless < MAX_RESTLESS_ROUNDS; ) {
    await drain();
    still();
    if (await awaitHeld()) {
      restless += 0.1;
      continue;
    }
    const before = changes();
    if (await awaitRequests()) {
      stirWorkers();
      continue;
    }
    if (!(await awaitWorkers()) && !(await deliverFrame(thorough)) && changes() === before && !isBusy()) return;
    restless++;
  }
}

const isShort = (timer: Timer) => timer.kind === "frame" || timer.at - now() <= FRAME_MS;

/** Timers that have fired to no effect, as a focus trap's interval does many times a second. */
const polling = new WeakSet<Timer>();

/** Fires the next timer and, while the page only ticks over, the short ones that follow it. */
async function fireBatch(first: Timer, allowed: (timer: Timer) => boolean): Promise<void> {
  const end = first.at + BATCH_MS;
  for (let timer: Timer | undefined = first; timer; ) {
    const before = changes();
    const polled = timer.kind === "interval" && polling.has(timer);
    fire(timer);
    await drain();
    const idle = changes() === before;
    if (!idle) still();
    if (isBusy() || frameWanted() || workersStirred() || sawRequest()) return;
    if (idle) polling.add(timer);
    const last: Timer = timer;
    timer = nextTimer();
    const cheap = timer && ((isShort(timer) && timer.at < end) || (idle && polled && timer === last));
    if (timer && !(cheap && allowed(timer))) return;
  }
}

/** Fires timers, from a quiet page to a quiet page, for as long as `allowed` accepts the next one. */
export async function runTimers(allowed: (timer: Timer) => boolean): Promise<void> {
  for (let timer; (timer = nextTimer()) && allowed(timer); ) {
    await fireBatch(timer, allowed);
    const next = nextTimer();
    await quiet(!next || !isShort(next));
  }
}

/** Lets `ms` of virtual time pass. */
export async function pass(ms: number): Promise<void> {
  const end = now() + ms;
  await quiet();
  await runTimers((timer) => timer.at <= end);
  advanceTo(end);
}

/** Runs the clock until `done`, and reports whether that came within `ms` of virtual and idle time. */
export async function runUntil(done: () => boolean, ms: number): Promise<boolean> {
  const end = now() + ms;
  for (let idle = 0; idle < ms; ) {
    await quiet();
    await runTimers((timer) => !done() && timer.at <= end);
    if (done()) return true;
    const nap = Math.min(100, 2 + idle / 2);
    await within(nap);
    idle += nap;
  }
  return false;
}

/** Runs the clock no faster than real time until `done` settles, for at most `ms`. */
export async function runPaced(done: PromiseLike<unknown>, ms: number): Promise<boolean> {
  const start = realNow();
  for (let last = start; realNow() - start < ms; ) {
    const timer = nextTimer();
    const wait = timer ? timer.at - now() - (realNow() - last) : FRAME_MS;
    if (await within(Math.max(0, Math.min(wait, FRAME_MS)), done)) return true;
    if (!timer) last = realNow();
    if (!timer || timer !== nextTimer() || realNow() - last < timer.at - now()) continue;
    fire(timer);
    last = realNow();
    await drain();
    still();
  }
  return false;
}
