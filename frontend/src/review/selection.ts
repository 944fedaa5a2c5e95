// Which shots a link lists, and which one it opens.
import type { Entry } from "../engine/protocol";
import type { Shot, Status } from "../manifest";
import type { Route } from "../route";
import { needsReview, statusOrder } from "../ui/status";
import { matches, shotTitle } from "../wording";

export interface Group {
  status: Status;
  entries: Entry[];
}

const linkTypes: Partial<Record<Status, string>> = { added: "added", removed: "deleted" };

export function shotOf(entry: Entry): Shot {
  return entry.head ?? entry.base ?? entry;
}

/** Groups by status. A shot still being compared waits among the changed, where it will probably stay. */
export function groupEntries(entries: Entry[], search: string | undefined): Group[] {
  const groups = new Map(statusOrder.map((status) => [status, [] as Entry[]]));
  for (const entry of entries) {
    if (search && !matches(search, entry.key, shotTitle(shotOf(entry)))) continue;
    groups.get(entry.status === "pending" ? "changed" : entry.status)?.push(entry);
  }
  return [...groups].filter(([, members]) => members.length > 0).map(([status, members]) => ({ status, entries: members }));
}

/** The shot that a link names or, if it names none, the first listed one that needs a look. */
export function selectEntry(all: Entry[], listed: Entry[], { id, key, type, show, q }: Route): Entry | undefined {
  const typed = (entry: Entry) => type !== undefined && linkTypes[entry.status] === type;
  if (!id) return listed.find(typed) ?? listed.find((entry) => show || q || needsReview(entry.status));
  const variants = [...listed, ...all].filter((entry) => entry.id === id);
  return variants.find((entry) => entry.key === key) ?? variants.find(typed) ?? variants[0];
}

/** The shortest link to a shot: its key is needed only beside other variants. */
export function linkTo(entry: Entry, all: Entry[]): Route {
  const alone = !all.some((other) => other.id === entry.id && other.key !== entry.key);
  return { id: entry.id, key: alone ? undefined : entry.key, type: linkTypes[entry.status] };
}
