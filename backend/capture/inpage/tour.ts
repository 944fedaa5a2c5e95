// Makes a whole page show at once what a visitor sees only by scrolling through it.

import { pageClip } from "./extent";
import { reactsToScrolling, setTouring, wantFrame } from "./observers";
import { pageBox, queryAll, styleOf } from "./roots";
import { pass, quiet } from "./settle";
import { finishAnimations } from "./stillness";

// Enough for a throttled scroll handler.
export const STOP_MS = 250;
let muted = false;

export function watchScrolling(): void {
  addEventListener("scroll", (event) => muted && event.stopImmediatePropagation(), true);
}

export function scrollPage(top: number): boolean {
  if (scrollX === 0 && scrollY === top) return false;
  scrollTo({ left: 0, top, behavior: "instant" });
  wantFrame();
  return true;
}

const isVisible = (element: Element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });

function floats(element: Element | null): boolean {
  return element !== null && (/fixed|sticky/.test(styleOf(element).position) || floats(element.parentElement));
}

/** Scrolls through a page that shows things only once they come into view, then lets `restMs` pass. */
export async function revealOnScroll(restMs: number): Promise<void> {
  const { height } = pageClip();
  if (height <= innerHeight || !reactsToScrolling()) return;
  const hidden = queryAll("body *").filter((element) => element.checkVisibility() && !isVisible(element));
  setTouring(true);
  // A page that loads more whenever its end comes into view has no end.
  for (let top = innerHeight; top < Math.min(pageClip().height, 2 * height); top += innerHeight) {
    scrollPage(top);
    await pass(STOP_MS);
  }
  const [bottom, revealed] = [scrollY, hidden.filter((element) => isVisible(element) && !floats(element))];
  scrollPage(0);
  await pass(restMs);
  if (revealed.some((element) => element.isConnected && !isVisible(element))) {
    // Its listener hides things again on the way up, so this time it is not told.
    scrollPage(bottom);
    await pass(restMs);
    muted = true;
    scrollPage(0);
    await quiet();
    muted = false;
  }
  setTouring(false);
  if (finishAnimations()) await quiet();
}

/** Ends the animations that bring things in as they scroll into view. */
export function endViewAnimations(): void {
  for (const animation of document.getAnimations()) {
    const effect = animation.effect as KeyframeEffect | null;
    if (!animation.timeline || !("subject" in animation.timeline) || !effect?.target || pageBox(effect.target).bottom <= innerHeight) continue;
    const { target } = effect;
    const last = effect.getKeyframes().at(-1);
    animation.cancel();
    if (last && !isVisible(target)) target.animate([{ ...last, offset: 1 }], { fill: "forwards" });
  }
}

/** Undoes what ties a site's page to one screen. */
export function unroll(): void {
  const { body, documentElement: html } = document;
  if (!body) return;
  // A phone would zoom out to fit what overflows at the side, and make the page taller by as much.
  const tag = document.querySelector<HTMLMetaElement>("meta[name=viewport i][content*=device-width]");
  if (tag && navigator.maxTouchPoints > 0 && !tag.content.includes("minimum-scale")) {
    tag.content += tag.content.includes("initial-scale") ? ", minimum-scale=1" : ", initial-scale=1, minimum-scale=1";
    wantFrame();
  }
  if (styleOf(html).overflowY !== "visible" && /auto|scroll/.test(styleOf(body).overflowY) && body.scrollHeight > body.clientHeight) {
    html.style.setProperty("overflow-y", "auto", "important");
    body.style.setProperty("min-height", `${body.offsetHeight}px`, "important");
    for (const [name, value] of [["height", "auto"], ["max-height", "none"]] as const) body.style.setProperty(name, value, "important");
  }
  for (const element of [html, body]) {
    if (styleOf(element).backgroundAttachment.includes("fixed")) element.style.setProperty("background-attachment", "scroll", "important");
  }
}
