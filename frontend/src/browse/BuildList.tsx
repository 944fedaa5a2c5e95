import { useMemo, useState } from "preact/hooks";
import type { BuildInfo } from "../manifest";
import { hostedOnlyURL } from "../shot/live";
import { Search } from "../ui/controls";
import { Listbox } from "../ui/Listbox";
import { StatusBadge } from "../ui/status";
import { ago, buildName, count, dotted, matches, shortCommit } from "../wording";

export function buildMatches(search: string | undefined, build: BuildInfo): boolean {
  return matches(search, build.repo, build.id, build.project, build.label, build.branch, build.commit, build.subject, build.author);
}

export function BuildSummary({ build }: { build: BuildInfo }) {
  const { captured, inherited, failed } = build.counts;
  const tags = [build.project, build.dirty && "uncommitted", hostedOnlyURL(build) ? "hosted only" : build.filtered && "filtered", build.fork && "fork"];
  return (
    <>
      <span class="lines">
        <span class="line">
          <strong>{buildName(build)}</strong>
          {tags.map((tag) => tag && <span key={tag} class="tag">{tag}</span>)}
          {failed > 0 && <StatusBadge status="failed">{`${failed} failed`}</StatusBadge>}
        </span>
        <small>{dotted(build.label && build.branch, shortCommit(build.commit), build.subject, build.author) || (buildName(build) !== build.id && build.id)}</small>
      </span>
      <span class="lines aside">
        <time dateTime={build.createdAt} title={new Date(build.createdAt).toLocaleString()}>{ago(build.createdAt)}</time>
        <small>{count(captured + inherited, "shot")}</small>
      </span>
    </>
  );
}

interface BuildListProps {
  label: string;
  focused?: boolean;
  builds: BuildInfo[];
  selected: string | undefined;
  onSelect: (build: BuildInfo) => void;
  onChoose: (build: BuildInfo) => void;
}

export function BuildList({ label, focused, builds, selected, onSelect, onChoose }: BuildListProps) {
  const [search, setSearch] = useState("");
  const items = useMemo(() => builds.filter((build) => buildMatches(search, build)), [builds, search]);
  const sections = useMemo(() => [{ items }], [items]);
  const current = items.find((build) => build.id === selected);
  const fromSearch = (event: KeyboardEvent) => {
    if (!(event.target instanceof HTMLInputElement)) return;
    const first = current ?? items[0];
    if (event.key === "Enter" && first) onChoose(first);
    if (event.key === "ArrowDown") (event.currentTarget as HTMLElement).querySelector<HTMLElement>(".listbox")?.focus();
  };
  return (
    <div class="build-list" onKeyDown={fromSearch}>
      <Search focused={focused} label="Label, branch, commit or author" value={search} onChange={setSearch} />
      {items.length === 0 && <p class="no-match">No build matches.</p>}
      <Listbox
        label={label}
        sections={sections}
        rowHeight={52}
        selected={current}
        keyOf={(build) => build.id}
        render={(build) => <BuildSummary build={build} />}
        onSelect={onSelect}
        onChoose={onChoose}
      />
    </div>
  );
}
