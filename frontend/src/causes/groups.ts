// The shots that changed alike. The engine decides which those are, and words their edits.
import type { Edit, Entry, GroupFacts } from "../engine/protocol";
import type { Verdicts } from "../verdicts/verdicts";
import { count, dotted, number } from "../wording";

export interface CauseGroup {
  id: string;
  title: string;
  edits: Edit[];
  /** Only settled shots have a group. */
  entries: Entry[];
}

/** Largest first. The facts may lag behind the entries, so membership comes from the entries alone. */
export function gather(entries: Entry[], facts: GroupFacts[]): CauseGroup[] {
  const groups = new Map<string, CauseGroup>(facts.map(({ id, title, edits }) => [id, { id, title, edits, entries: [] }]));
  for (const entry of entries) {
    const { group: id, explanation = "" } = entry;
    if (!id || entry.status !== "changed") continue;
    if (!groups.get(id)?.entries.push(entry)) groups.set(id, { id, title: explanation, edits: [], entries: [entry] });
  }
  return [...groups.values()].filter((group) => group.entries.length > 0).toSorted((a, b) => b.entries.length - a.entries.length);
}

export function tally({ entries }: CauseGroup, verdicts: Verdicts) {
  const rulings = entries.map((entry) => verdicts.of(entry)?.verdict);
  const accepted = rulings.filter((verdict) => verdict === "accepted").length;
  const rejected = rulings.filter((verdict) => verdict === "rejected").length;
  return { accepted, rejected, left: entries.length - accepted - rejected };
}

/** Reads like "140 shots · 12 accepted". */
export function standing(group: CauseGroup, verdicts: Verdicts): string {
  const { accepted, rejected } = tally(group, verdicts);
  return dotted(count(group.entries.length, "shot"), accepted > 0 && `${number(accepted)} accepted`, rejected > 0 && `${number(rejected)} rejected`);
}
