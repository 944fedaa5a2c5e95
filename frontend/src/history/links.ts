import type { Route } from "../route";

/** A shot in a repo. */
export interface Place {
  r: string;
  id: string;
  key: string;
}

function shotLink({ r, id, key }: Place): Route {
  return { r, id, key: key === id ? undefined : key };
}

export function historyLink({ r, id, key }: Place, more: Route): Route {
  return { r, history: id, key: key === id ? undefined : key, ...more };
}

export function buildLink(place: Place, build: string): Route {
  return { ...shotLink(place), build };
}

/** A history goes by exact pixels, so its comparisons preview exact rules: the build's own may hide the difference. */
export function comparisonLink(place: Place, a: string, b: string): Route {
  return { ...shotLink(place), a, b, threshold: "0", aa: "count" };
}
