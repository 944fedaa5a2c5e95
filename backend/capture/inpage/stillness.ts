// Brings all that moves by itself to rest: finite animations end, and endless ones are taken off.

import { expectHeavyFrames, now, schedule } from "./clock";
import { spinners, stillMedia } from "./media";
import { type Realm, wrap } from "./native";
import { nameOf, note } from "./notes";
import { wantFrame } from "./observers";
import { hold } from "./pending";
import { changed, focused, onEvent, roots } from "./roots";

// An animation this long can be the countdown of a toast, so it ends on the virtual clock.
const LONG_ANIMATION_MS = 1000;
const LATEST_END_MS = 2900;
// An element that starts a new animation whenever one ends would never rest.
const MAX_RESTARTS = 20;

const restarts = new WeakMap<Element, number>();
/** Animations that the virtual clock runs, with the moment at which each began. */
const underway = new Map<Animation, number>();
let motion = { record: false, firstFrame: false };

export function setMotion({ record, firstFrame }: typeof motion): void {
  motion = { record, firstFrame };
  underway.clear();
}

/** Also brings style and layout up to date, which starts the requests for fonts and backgrounds. */
export function still(): void {
  for (const root of roots()) {
    if (root.nodeType === Node.DOCUMENT_NODE) (root as Document).documentElement?.getBoundingClientRect();
    root.getAnimations().forEach(stillAnimation);
    stillMedia(root);
    const fonts = (root as Document).fonts;
    if (fonts?.status === "loading") hold(fonts.ready);
  }
}

function stillAnimation(animation: Animation): void {
  const effect = animation.effect as KeyframeEffect | null;
  const target = effect?.target;
  const end = effect?.getComputedTiming().endTime;
  // An animation that follows scrolling has a percentage here, and is at rest already.
  if (animation.playState !== "running" || typeof end !== "number" || animation.playbackRate === 0) return;
  const count = target ? (restarts.get(target) ?? 0) + 1 : 0;
  if (target && !("transitionProperty" in animation)) restarts.set(target, count);
  changed();
  if (motion.record) {
    animation.pause();
    underway.set(animation, now());
    if (end !== Infinity) schedule("timeout", end, () => finish(animation));
  } else if (motion.firstFrame && "animationName" in animation) {
    animation.pause();
    animation.currentTime = 0;
  } else if (end === Infinity || count > MAX_RESTARTS) {
    if (target) spinners.add(target);
    animation.finished.catch(() => {});
    animation.cancel();
  } else if (end >= LONG_ANIMATION_MS) {
    animation.pause();
    animation.currentTime = end / 2;
    underway.set(animation, now());
    schedule("timeout", Math.min(end, LATEST_END_MS), () => finish(animation));
  } else {
    finish(animation);
  }
}

function finish(animation: Animation): void {
  underway.delete(animation);
  if (animation.playState === "idle") return;
  animation.finish();
  changed();
  wantFrame();
}

/** Ends the long animations that began too late for the clock to reach their end. */
export function finishAnimations(): boolean {
  const any = underway.size > 0;
  for (const animation of underway.keys()) finish(animation);
  return any;
}

/** For a recording: brings animations up to the clock, and returns the elements that they move. */
export function seekAnimations(): Element[] {
  const moving: Element[] = [];
  for (const [animation, began] of underway) {
    const target = (animation.effect as KeyframeEffect | null)?.target;
    if (animation.playState !== "paused" || !target?.isConnected) continue;
    animation.currentTime = now() - began;
    moving.push(target);
  }
  return moving;
}

// What is skipped for being off screen would be blank in a full-page shot.
onEvent(["contentvisibilityautostatechange"], ({ target }) => {
  const { style } = target as HTMLElement;
  style.setProperty("content-visibility", "visible", "important");
  style.setProperty("contain", "content");
});

/** Hides the caret without touching the DOM. The result shows it again. */
export function hideCaret(): () => void {
  const field = focused();
  if (!field?.matches("input, textarea, :read-write")) return () => {};
  const hidden = field.animate({ caretColor: ["transparent", "transparent"] }, { fill: "both" });
  // What inherits the colour may start a transition.
  still();
  return () => hidden.cancel();
}

export function watchCanvases(realm: Realm): void {
  wrap(realm.HTMLCanvasElement.prototype, "getContext", (call, canvas, args) => {
    if (!String(args[0]).includes("webgl")) return call();
    // Frames here are not the screen's, so a picture must outlive the next real one.
    args[1] = { ...args[1], preserveDrawingBuffer: true };
    const context = call();
    if (context) expectHeavyFrames();
    canvas.addEventListener(context ? "webglcontextlost" : "webglcontextcreationerror", () => {
      if (canvas.isConnected) note("webgl", `${nameOf(canvas)} lost its WebGL context`);
    });
    if (!context && canvas.isConnected) note("webgl", `${nameOf(canvas)} got no WebGL context`);
    return context;
  });
}
