// Runs in every frame before the page's own scripts, and offers Go its jobs.

import { installClock, read } from "./clock";
import { installDate, keepCookieLifetimes } from "./date";
import { environment } from "./environment";
import { resume, start } from "./host";
import { setStillSvgStyle } from "./media";
import type { Realm } from "./native";
import { blockSockets, watchRequests } from "./network";
import { noteErrors, takeNotes } from "./notes";
import { watchObservers } from "./observers";
import { watchPending } from "./pending";
import { installRandom } from "./random";
import { watchResidue } from "./residue";
import { watchDocument, watchRoots } from "./roots";
import { hideShotsFromPage } from "./shoot";
import { page, step, watchSite } from "./site";
import { watchCanvases } from "./stillness";
import { boot, leave, load, story, watchStorybook } from "./storybook";
import { watchScrolling } from "./tour";
import { watchWorkers } from "./workers";

interface Settings {
  /** The fixed date, in milliseconds since 1970. */
  epoch: number;
  storybook: boolean;
  offline: boolean;
  socketOrigin: string;
  stillSvgStyle: string;
}

/** Session storage outlives a document, and nothing outside the page can clear it. */
async function forget(): Promise<string> {
  sessionStorage.clear();
  window.name = "";
  return location.origin;
}

const jobs = { boot, load, story, leave, step, page, forget, environment };

function createApi(settings: Settings) {
  const patched = new WeakSet<object>();
  const present = () => settings.epoch + read();
  return {
    /** Puts a frame on the top page's clock. */
    adopt(realm: Realm) {
      watchDocument(realm.document);
      // A frame keeps its first window when it goes from about:blank to a page of the same origin.
      if (patched.has(realm.Object)) return;
      patched.add(realm.Object);
      installClock(realm);
      installDate(realm, present);
      keepCookieLifetimes(realm, present);
      for (const install of [installRandom, noteErrors, watchRoots, watchPending, watchWorkers, watchObservers, watchCanvases, watchRequests]) {
        install(realm);
      }
      if (settings.storybook) watchResidue(realm);
      if (settings.offline) blockSockets(realm, settings.socketOrigin);
    },
    start: (job: keyof typeof jobs, options: never) => start(async () => ({ value: await jobs[job](options), notes: takeNotes() })),
    resume,
  };
}

type Host = Realm & { onionskin?: ReturnType<typeof createApi> };

/** A frame that cannot reach the top page's clock at least ends its own animations. */
function stillAlone(): void {
  for (const type of ["animationstart", "transitionrun"]) {
    addEventListener(type, () => {
      for (const animation of document.getAnimations()) {
        if (animation.effect?.getComputedTiming().endTime === Infinity) animation.cancel();
        else animation.finish();
      }
    });
  }
}

export function install(settings: Settings): void {
  const realm = window as Host;
  if (realm.top === realm) {
    const api = createApi(settings);
    Object.defineProperty(realm, "onionskin", { value: api });
    setStillSvgStyle(settings.stillSvgStyle);
    hideShotsFromPage();
    watchScrolling();
    api.adopt(realm);
    (settings.storybook ? watchStorybook : watchSite)();
    return;
  }
  try {
    (realm.top as Host).onionskin?.adopt(realm);
  } catch {
    stillAlone();
  }
}
