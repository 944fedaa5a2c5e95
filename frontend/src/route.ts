// The address bar is the viewer's state, so that every state is a link and Back works.
import { signal } from "@preact/signals";

const historyParameters = ["history", "branch", "through", "limit"] as const;
/** How a shot is looked at. */
const stageParameters = ["mix", "outlines", "colours", "threshold", "aa", "align", "at", "pixel"] as const;
const parameters = ["jobs", "live", "r", "project", "a", "b", "build", "layout", "id", "type", "key", "mode", "show", "verdict", "group", "viewport", "variant", "browser", "q", ...historyParameters, ...stageParameters] as const;

/** A link's query. docs/viewer.md says what each parameter means. */
export type Route = Partial<Record<(typeof parameters)[number], string | undefined>>;

export function parseRoute(search: string): Route {
  const query = new URLSearchParams(search);
  return Object.fromEntries(parameters.map((name) => [name, query.get(name) || undefined]));
}

/** The URL of a store that lies elsewhere. Every link keeps it, so it holds for as long as the page does. */
export const linkedStore = new URLSearchParams(location.search).get("store");

export function href(to: Route): string {
  const query = new URLSearchParams(linkedStore ? { store: linkedStore } : {});
  for (const name of parameters) {
    const value = to[name];
    if (value) query.set(name, value);
  }
  const search = query.toString();
  return search ? `?${search}` : location.pathname;
}

export const route = signal(parseRoute(location.search));

addEventListener("popstate", () => (route.value = parseRoute(location.search)));

/** Goes somewhere that Back returns from. */
export function go(to: Route): void {
  write("pushState", to);
}

/** Changes part of the current state in place, as for each letter of a search. */
export function adjust(change: Route): void {
  write("replaceState", { ...route.value, ...change });
}

function write(method: "pushState" | "replaceState", wanted: Route): void {
  // A place in one shot means nothing in another.
  const { id, key, at } = route.peek();
  const to = wanted.at === at && (wanted.id !== id || wanted.key !== key) ? { ...wanted, at: undefined } : wanted;
  route.value = to;
  try {
    history[method](null, "", href(to));
  } catch {
    // WebKit throws when a held key writes history too often. The next write catches up.
  }
}
