// Resize and intersection observers report only in real frames, so frames are taken when they
// have something to report, and skipped otherwise.

import { frame, type Method, type Realm, wrap } from "./native";
import { changed, changes, onEvent } from "./roots";

const active = new Map<object, Set<unknown>>();
let wanted = false;
let changesAtFrame = 0;
let scrollListeners = false;

/** Targets that came into view only because the page was scrolled through. */
const revealed = new WeakSet<Element>();
let touring = false;

export function wantFrame(): void {
  wanted = true;
}
onEvent(["scroll"], changed);

export const frameWanted = () => wanted;

/** Takes a frame if one is wanted or, when thorough, if an observed element may have moved. */
export async function deliverFrame(thorough: boolean): Promise<boolean> {
  if (!wanted && !(thorough && active.size > 0 && changes() !== changesAtFrame)) return false;
  wanted = false;
  changesAtFrame = changes();
  await frame();
  return true;
}

export function reactsToScrolling(): boolean {
  return scrollListeners || Boolean(window.onscroll ?? document.onscroll) || [...active.keys()].some((observer) => "rootMargin" in observer);
}

/** While this is on, whatever comes into view is never told that it left again. */
export function setTouring(on: boolean): void {
  touring = on;
}

export function forgetObservers(): void {
  active.clear();
}

export function watchObservers(realm: Realm): void {
  for (const { prototype } of [realm.ResizeObserver, realm.IntersectionObserver]) {
    wrap(prototype, "observe", (call, observer, [target]) => {
      active.set(observer, (active.get(observer) ?? new Set()).add(target));
      wantFrame();
      return call();
    });
    wrap(prototype, "unobserve", (call, observer, [target]) => {
      active.get(observer)?.delete(target);
      if (active.get(observer)?.size === 0) active.delete(observer);
      return call();
    });
    wrap(prototype, "disconnect", (call, observer) => {
      active.delete(observer);
      return call();
    });
  }
  realm.IntersectionObserver = new Proxy(realm.IntersectionObserver, {
    construct: (target, [callback, options], subclass) =>
      Reflect.construct(target, [typeof callback === "function" ? keepRevealed(callback) : callback, options], subclass),
  });
  wrap(realm.EventTarget.prototype, "addEventListener", (call, target, [type]) => {
    if (type === "scroll" && ((target ?? realm) === realm || target === realm.document)) scrollListeners = true;
    return call();
  });
}

function keepRevealed(callback: Method): IntersectionObserverCallback {
  const seenAtRest = new WeakSet<Element>();
  return (entries, observer) => {
    const kept = entries.filter(({ target, isIntersecting }) => {
      if (isIntersecting && !touring) seenAtRest.add(target);
      else if (isIntersecting && !seenAtRest.has(target)) revealed.add(target);
      return isIntersecting || seenAtRest.has(target) || !revealed.has(target);
    });
    if (kept.length > 0) callback.call(observer, kept, observer);
  };
}
