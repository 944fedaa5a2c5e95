import { useMemo } from "preact/hooks";
import type { Entry } from "../engine/protocol";
import { adjust, go, route } from "../route";
import { ActionButton, Search, Select } from "../ui/controls";
import { number } from "../wording";
import { facetOf, facets, type Group } from "./selection";

const verdictOptions = [["", "Verdict"], ["none", "To review"], ["accepted", "Accepted"], ["rejected", "Rejected"]] as const;
const naturally = new Intl.Collator("en", { numeric: true }).compare;

/** The groups are those that every filter but the one on status leaves. */
export function Filters({ all, groups }: { all: Entry[]; groups: Group[] }) {
  const { q, show, verdict, layout } = route.value;
  const offered = useMemo(() => facets.map((facet) => ({ ...facet, values: new Set(all.map((entry) => facetOf(entry, facet))) })), [all]);
  const grid = layout === "grid";
  return (
    <div class="filters">
      <div class="filter-text">
        <Search main label="Filter shots" value={q} onChange={(text) => adjust({ q: text })} />
        <ActionButton action="grid" icon="grid" pressed={grid} run={() => go({ ...route.value, layout: grid ? undefined : "grid" })} />
      </div>
      <div class="chips" role="group" aria-label="Show one status">
        {groups.map(({ status, entries }) => (
          <button key={status} type="button" class="badge" data-status={status} aria-pressed={show === status} onClick={() => adjust({ show: show === status ? undefined : status })}>
            {number(entries.length)} {status}
          </button>
        ))}
      </div>
      <div class="facets">
        {offered.map(({ parameter, name, values }) => {
          const chosen = route.value[parameter];
          const options = [...new Set([...values, chosen ?? []].flat())].toSorted(naturally).map((value) => [value, value] as const);
          return options.length > 1 && <Select key={parameter} label={name} value={chosen} options={[["", name], ...options]} onChange={(value) => adjust({ [parameter]: value })} />;
        })}
        {(verdict || all.some(({ token }) => token)) && <Select label="Verdict" value={verdict} options={[...verdictOptions]} onChange={(value) => adjust({ verdict: value })} />}
      </div>
    </div>
  );
}
