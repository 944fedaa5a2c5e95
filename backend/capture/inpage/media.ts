// Stills what the browser animates by itself: videos, SVG and progress bars.

import { deferred, frame } from "./native";
import { hold, holdUntil } from "./pending";
import { changed, onEvent, type Root, styleOf } from "./roots";

const SELECTOR = `[loading=lazy i], video, progress:indeterminate, img[src^="data:image/svg"], animate, animateTransform, animateMotion, set`;
// A whole number of rounds for nearly any duration, and past the end of any finite animation.
const SVG_REST_SECONDS = 3600;
// In a lower video, which controls fit depends on the order of earlier layouts, so none are shown.
const STEADY_CONTROLS_HEIGHT = 100;

/** Elements that had an endless animation, which is the usual sign of a busy indicator. */
export const spinners = new Set<Element>();

const prepared = new WeakSet<Element>();
let stillSvgStyle = "";

/** Sets the style that ends the CSS animations inside an SVG image. Go adds it to the files. */
export function setStillSvgStyle(markup: string): void {
  stillSvgStyle = markup;
}

export function stillMedia(root: Root): void {
  for (const element of root.querySelectorAll(SELECTOR)) {
    if (prepared.has(element)) continue;
    prepared.add(element);
    if ("loading" in element && element.loading === "lazy") element.loading = "eager";
    if (element.localName === "video") stillVideo(element as HTMLVideoElement);
    else if (element.localName === "progress") stillProgress(element as HTMLProgressElement);
    else if (element.localName === "img") hold(stillInlineSvg(element as HTMLImageElement));
    else if ("targetElement" in element) stillSmil(element as SVGAnimationElement);
  }
}

async function stillInlineSvg(image: HTMLImageElement): Promise<void> {
  const [, base64, data] = /^data:image\/svg[^,]*?(;base64)?,(.*)/s.exec(image.src) ?? [];
  const text = base64 ? atob(data ?? "") : (data ?? "");
  if (!text.includes("keyframes")) return;
  const stilled = (base64 ? text : decodeURIComponent(text)).replace(/<\/svg>\s*$/, `${stillSvgStyle}$&`);
  image.src = `data:image/svg+xml${base64 ? `;base64,${btoa(stilled)}` : `,${encodeURIComponent(stilled)}`}`;
  await image.decode();
}

/** Only the browser's own look moves by itself. */
function stillProgress(bar: HTMLProgressElement): void {
  const { appearance, backgroundColor, backgroundImage, borderStyle } = styleOf(bar);
  spinners.add(bar);
  if ([appearance, backgroundColor, backgroundImage, borderStyle].join() === "auto,rgba(0, 0, 0, 0),none,none") bar.value = 0;
}

/** The switch that holds GIFs still turns these off too, so a lasting end state is set by hand. */
function stillSmil(animation: SVGAnimationElement): void {
  const read = (name: string) => animation.getAttribute(name);
  let svg = animation.ownerSVGElement;
  while (svg?.ownerSVGElement) svg = svg.ownerSVGElement;
  svg?.pauseAnimations();
  svg?.setCurrentTime(SVG_REST_SECONDS);
  if ([read("repeatCount"), read("repeatDur")].includes("indefinite")) {
    if (svg) spinners.add(svg);
    return;
  }
  const lasts = read("fill") === "freeze" || (animation.localName === "set" && !read("dur"));
  const beginsAlone = /^\s*([\d.]+|.*\.(begin|end))/.test(read("begin") ?? "0");
  const [name, value] = [read("attributeName"), read("values")?.split(";").findLast((v) => v.trim()) ?? read("to")];
  if (!lasts || !beginsAlone || !name || value === null) return;
  animation.targetElement?.setAttribute(name, animation.localName === "animateTransform" ? `${read("type") ?? "translate"}(${value})` : value);
}

function stillVideo(video: HTMLVideoElement): void {
  const hasSource = video.currentSrc || video.src || video.querySelector("source");
  if (!hasSource || video.error || (video.preload === "none" && !video.autoplay)) return;
  if (video.preload !== "auto") video.preload = "auto";
  if (video.readyState === video.HAVE_ENOUGH_DATA) return;
  const loaded = deferred<unknown>();
  const lastSource = video.src ? video : ([...video.querySelectorAll("source")].at(-1) ?? video);
  lastSource.addEventListener("error", loaded.resolve);
  for (const type of ["canplaythrough", "emptied"]) video.addEventListener(type, loaded.resolve);
  hold(loaded.promise);
}

/** The controls' spinner and layout lag behind the video, out of any script's reach. This resets them. */
async function redrawControls(video: HTMLVideoElement): Promise<void> {
  changed();
  await frame();
  if (!video.controls) return;
  video.controls = false;
  video.controls = video.localName !== "video" || video.clientHeight >= STEADY_CONTROLS_HEIGHT;
  await frame();
}

onEvent(["play"], ({ target }) => {
  const media = target as HTMLMediaElement;
  media.pause?.();
  if (!media.readyState) return;
  media.currentTime = 0;
  holdUntil(media, ["seeked", "error", "emptied"]);
});
onEvent(["canplaythrough", "seeked"], ({ target }) => hold(redrawControls(target as HTMLVideoElement)));
onEvent(["loadstart"], ({ target }) => prepared.delete(target as Element));
