// Brings all that moves by itself to rest: finite animations end, endless ones are taken off,
// and videos stay on their first frame.

import { expectHeavyFrames, schedule } from "./clock";
import { type Realm, wrap } from "./native";
import { nameOf, note } from "./notes";
import { wantFrame } from "./observers";
import { hold, holdUntil } from "./pending";
import { changed, focused, onEvent, type Root, roots } from "./roots";

// An animation this long can be the countdown of a toast, so it ends on the virtual clock.
const LONG_ANIMATION_MS = 1000;
const LATEST_END_MS = 2900;
// An element that starts a new animation whenever one ends would never rest.
const MAX_RESTARTS = 20;

const restarts = new WeakMap<Element, number>();
const prepared = new WeakSet<Element>();
const underway = new Set<Animation>();
let enabled = true;

/** Elements that had an endless animation, which is the usual sign of a busy indicator. */
export const spinners = new Set<Element>();

/** Leaves the page in motion, for a recording. */
export function allowMotion(): void {
  enabled = false;
}

export const isStilled = () => enabled;

/** Also brings style and layout up to date, which starts the requests for fonts and backgrounds. */
export function still(): void {
  for (const root of roots()) {
    if (root.nodeType === Node.DOCUMENT_NODE) (root as Document).documentElement?.getBoundingClientRect();
    if (enabled) root.getAnimations().forEach(stillAnimation);
    prepareElements(root);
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
  if (end === Infinity || count > MAX_RESTARTS) {
    if (target) spinners.add(target);
    animation.finished.catch(() => {});
    animation.cancel();
  } else if (end >= LONG_ANIMATION_MS) {
    animation.pause();
    animation.currentTime = end / 2;
    underway.add(animation);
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
  underway.forEach(finish);
  return any;
}

function prepareElements(root: Root): void {
  for (const element of root.querySelectorAll("[loading=lazy i], video, marquee, animate, animateTransform, animateMotion, set")) {
    if (prepared.has(element)) continue;
    prepared.add(element);
    if ("loading" in element) element.loading = "eager";
    if (!enabled) continue;
    if (element.localName === "video") stillVideo(element as HTMLVideoElement);
    else if (element.localName === "marquee") (element as HTMLMarqueeElement).stop();
    else if ("targetElement" in element) stillSvg(element as SVGAnimationElement);
  }
}

// A whole number of rounds for nearly any duration, and past the end of any finite animation.
const SVG_REST_SECONDS = 3600;

function stillSvg(animation: SVGAnimationElement): void {
  let svg = animation.ownerSVGElement;
  while (svg?.ownerSVGElement) svg = svg.ownerSVGElement;
  if (svg && animation.getAttribute("repeatCount") === "indefinite") spinners.add(svg);
  svg?.pauseAnimations();
  svg?.setCurrentTime(SVG_REST_SECONDS);
  wantFrame();
}

function stillVideo(video: HTMLVideoElement): void {
  const hasSource = video.currentSrc || video.src || video.querySelector("source");
  if (!hasSource || video.error || (video.preload === "none" && !video.autoplay)) return;
  video.preload = "auto";
  if (video.readyState >= video.HAVE_CURRENT_DATA) return;
  const last = video.src ? video : ([...video.querySelectorAll("source")].at(-1) ?? video);
  const loaded = new AbortController();
  video.addEventListener("loadeddata", () => loaded.abort());
  video.addEventListener("emptied", () => loaded.abort());
  last.addEventListener("error", () => loaded.abort());
  holdUntil(loaded.signal, ["abort"]);
}

onEvent(["play"], ({ target }) => {
  const media = target as HTMLMediaElement;
  if (!enabled || typeof media.pause !== "function") return;
  media.pause();
  if (media.readyState === media.HAVE_NOTHING) return;
  media.currentTime = 0;
  holdUntil(media, ["seeked", "error", "emptied"]);
});
onEvent(["loadeddata", "seeked"], () => {
  changed();
  wantFrame();
});
onEvent(["loadstart"], ({ target }) => prepared.delete(target as Element));

// What is skipped for being off screen would be blank in a full-page shot.
onEvent(["contentvisibilityautostatechange"], ({ target }) => {
  const { style } = target as HTMLElement;
  style.setProperty("content-visibility", "visible", "important");
  style.setProperty("contain", "content");
});

/** Hides the caret without touching the DOM. The result shows it again. */
export function hideCaret(): () => void {
  const hidden = focused()?.animate({ caretColor: ["transparent", "transparent"] }, { fill: "both" });
  return () => hidden?.cancel();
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
