// Shoots a page of a site.

import { deferred } from "./native";
import { comeToRest, type Outcome, type ShotOptions, takeShot } from "./shoot";

export type PageOptions = ShotOptions;

const loaded = deferred<unknown>();

export function watchSite(): void {
  addEventListener("load", loaded.resolve);
  // It outlives the document, and the next page must not see it.
  addEventListener("pagehide", () => sessionStorage.clear());
}

export async function page(options: PageOptions): Promise<Outcome> {
  await loaded.promise;
  const stopAt = await comeToRest(options);
  return stopAt ? { stopAt } : takeShot(options);
}
