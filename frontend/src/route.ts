// The address bar is the viewer's state, so that every state is a link and Back works.
import { signal } from "@preact/signals";

const parameters = ["r", "project", "a", "b", "id", "type", "key", "mode", "show", "q"] as const;

/** A link's query. docs/viewer.md says what each parameter means. */
export type Route = Partial<Record<(typeof parameters)[number], string | undefined>>;

export function parseRoute(search: string): Route {
  const query = new URLSearchParams(search);
  return Object.fromEntries(parameters.map((name) => [name, query.get(name) || undefined]));
}

export function href(to: Route): string {
  const query = new URLSearchParams();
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

function write(method: "pushState" | "replaceState", to: Route): void {
  route.value = to;
  try {
    history[method](null, "", href(to));
  } catch {
    // WebKit throws when a held key writes history too often. The next write catches up.
  }
}
