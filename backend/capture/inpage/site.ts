// Shoots a page of a site.

import { schedule } from "./clock";
import { deferred, within } from "./native";
import { onLeaving } from "./network";
import { note } from "./notes";
import { holdUntil } from "./pending";
import { record } from "./record";
import { pass } from "./settle";
import { comeToRest, HORIZON_MS, type Outcome, type ShotOptions, takeShot } from "./shoot";
import { perform, type Step, waitFor } from "./steps";
import { setMotion, still } from "./stillness";
import { unroll } from "./tour";

export interface PageOptions extends ShotOptions {
  url: string;
  steps: Step[] | null;
}

const loaded = deferred<unknown>();

export function watchSite(): void {
  // In a page without scripts, the browser may not run this one until it is first asked something.
  if (document.readyState === "complete") loaded.resolve(null);
  addEventListener("load", loaded.resolve);
  // A download, or a router that takes the navigation over, leaves this document in place.
  onLeaving(() => holdUntil((window as unknown as { navigation: EventTarget }).navigation, ["navigatesuccess", "navigateerror"], 5000));
}

/** A refresh tag counts real time, so it is put on the virtual clock. */
function followRefresh(): void {
  const content = document.querySelector<HTMLMetaElement>("meta[http-equiv=refresh i]")?.content ?? "";
  const [, seconds, url] = /^\s*([\d.]+)\s*[;,]\s*(?:url\s*=\s*)?['"]?([^'"]+)/i.exec(content) ?? [];
  if (url) schedule("timeout", 1000 * Number(seconds), () => location.replace(url));
}

/** A step can lead to another document, so each is a job of its own. */
export async function step({ options, index }: { options: PageOptions; index: number }): Promise<void> {
  const steps = options.steps ?? [];
  await loaded.promise;
  if (index === 0 && options.waitFor) await waitFor(options.waitFor);
  // Scripts that attach their handlers after a delay have done so by then.
  if (index === 0) await pass(HORIZON_MS);
  await perform(steps[index] ?? {}, index === steps.length - 1);
}

export async function page(options: PageOptions): Promise<Outcome> {
  setMotion(options);
  // An animation must be caught as it starts, to be filmed from there.
  while (options.record && !(await within(4, loaded.promise))) still();
  await loaded.promise;
  followRefresh();
  if (!options.steps?.length) {
    if (options.waitFor) await waitFor(options.waitFor);
    const place = ({ origin, pathname }: { origin: string; pathname: string }) => origin + pathname.replace(/\/?(index)?(\.html)?$/, "");
    if (place(location) !== place(new URL(options.url))) note("redirect", `ended up at ${location.origin}${location.pathname}`);
  }
  if (options.record) return record(options, () => true);
  unroll();
  const stopAt = await comeToRest(options);
  // A page that its scripts draw has its height only now.
  unroll();
  return stopAt ? { stopAt } : takeShot(options);
}
