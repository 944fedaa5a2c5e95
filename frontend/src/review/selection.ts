// Which shots a link lists, and which one it opens.
import type { Entry } from "../engine/protocol";
import type { Shot, Status } from "../manifest";
import type { Route } from "../route";
import { needsReview, statusOrder } from "../ui/status";
import type { Verdicts } from "../verdicts/verdicts";
import { matches, shotTitle } from "../wording";

export interface Group {
  status: Status;
  /** Those of one component are together. */
  entries: Entry[];
}

/** The filters on a part of the variant, by their parameters. The plain name stands for a shot without that part. */
export const facets = [
  { parameter: "viewport", field: "viewport", name: "Viewport", plain: "none" },
  { parameter: "variant", field: "mode", name: "Mode", plain: "default" },
  { parameter: "browser", field: "target", name: "Browser", plain: "local" },
] as const;

export const noFilter: Route = { q: undefined, show: undefined, verdict: undefined, group: undefined, viewport: undefined, variant: undefined, browser: undefined };

const linkTypes: Partial<Record<Status, string>> = { added: "added", removed: "deleted" };

export function shotOf(entry: Entry): Shot {
  return entry.head ?? entry.base ?? entry;
}

export function componentOf(entry: Entry): string {
  const { group = "" } = shotOf(entry);
  return group === "/" ? "" : group;
}

export function facetOf(entry: Entry, { field, plain }: (typeof facets)[number]): string {
  return shotOf(entry)[field] ?? plain;
}

export function isFiltered(route: Route): boolean {
  return (Object.keys(noFilter) as (keyof Route)[]).some((parameter) => route[parameter]);
}

/** Applies every filter but the one on status. A renamed shot answers to its old name too. */
export function filterEntries(entries: Entry[], route: Route, verdicts: Verdicts): Entry[] {
  const { q, verdict, group } = route;
  const chosen = facets.filter(({ parameter }) => route[parameter]);
  return entries.filter(
    (entry) =>
      (!group || entry.group === group) &&
      chosen.every((facet) => facetOf(entry, facet) === route[facet.parameter]) &&
      (!verdict || (entry.token && (verdicts.of(entry)?.verdict ?? "none") === verdict)) &&
      (!q || matches(q, entry.key, shotTitle(shotOf(entry)), entry.base && shotTitle(entry.base), entry.explanation, ...(entry.otherCauses ?? []))),
  );
}

/** Groups by status, then by component. A shot still being compared waits among the changed, where it will probably stay. */
export function groupEntries(entries: Entry[]): Group[] {
  // Shots of no component go first, where no other's heading is above them.
  const groups = new Map(statusOrder.map((status) => [status, new Map<string, Entry[]>([["", []]])]));
  for (const entry of entries) {
    const components = groups.get(entry.status === "pending" ? "changed" : entry.status);
    const name = componentOf(entry);
    if (!components?.get(name)?.push(entry)) components?.set(name, [entry]);
  }
  return [...groups].map(([status, components]) => ({ status, entries: [...components.values()].flat() })).filter((group) => group.entries.length > 0);
}

/** The shot that a link names or, if it names none, the first listed one that needs a look. */
export function selectEntry(all: Entry[], listed: Entry[], route: Route): Entry | undefined {
  const { id, key, type } = route;
  const typed = (entry: Entry) => type !== undefined && linkTypes[entry.status] === type;
  const anyWillDo = isFiltered(route) || route.build;
  if (!id) return listed.find(typed) ?? listed.find((entry) => anyWillDo || needsReview(entry.status));
  const variants = [...listed, ...all].filter((entry) => entry.id === id);
  return variants.find((entry) => entry.key === key) ?? variants.find(typed) ?? variants[0] ?? all.find((entry) => entry.base?.id === id);
}

/** The shortest link to a shot: its key is needed only beside other variants. */
export function linkTo(entry: Entry, all: Entry[]): Route {
  const alone = !all.some((other) => other.id === entry.id && other.key !== entry.key);
  return { id: entry.id, key: alone ? undefined : entry.key, type: linkTypes[entry.status] };
}
