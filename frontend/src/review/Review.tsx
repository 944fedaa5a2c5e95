import { useEffect, useMemo, useState } from "preact/hooks";
import type { Entry } from "../engine/protocol";
import { setTitle } from "../host";
import { adjust, go, route } from "../route";
import { ActionButton, Link, StoredLink } from "../ui/controls";
import { Frame } from "../ui/Frame";
import { Icon } from "../ui/Icon";
import { step } from "../ui/Listbox";
import { Loading, Notice, useLoad } from "../ui/states";
import { count, number, shortCommit, shotTitle } from "../wording";
import { BuildBar } from "./BuildBar";
import { Comparison, type Refs } from "./comparison";
import { groupEntries, linkTo, selectEntry, shotOf } from "./selection";
import { ShotList } from "./ShotList";
import { ShotView } from "./ShotView";

export function Review(refs: Refs) {
  const { repo } = refs;
  const { value, problem } = useLoad(JSON.stringify(refs), (signal) => Comparison.open(refs, signal));
  return (
    <Frame repo={repo} bar={<BuildBar repo={repo} base={value?.base} head={value?.head} />}>
      {problem && <Notice {...problem}><Link class="button" to={{ r: repo }}>Pick builds</Link></Notice>}
      {value ? <Shots comparison={value} /> : !problem && <Loading>Reading the builds</Loading>}
    </Frame>
  );
}

function Shots({ comparison }: { comparison: Comparison }) {
  const { r, q, show, id, key, type } = route.value;
  const all = comparison.entries.value;
  const groups = useMemo(() => groupEntries(all, q), [all, q]);
  const shown = useMemo(() => groups.filter(({ status }) => !show || status === show), [groups, show]);
  const listed = useMemo(() => shown.flatMap(({ entries }) => entries), [shown]);
  const selected = useMemo(() => selectEntry(all, listed, { id, key, type, show, q }), [all, listed, id, key, type, show, q]);
  // On a phone the list covers the shot while it is open.
  const [listOpen, setListOpen] = useState(false);

  const title = selected && shotTitle(shotOf(selected));
  useEffect(() => setTitle(title, r), [title, r]);

  const select = (entry: Entry | undefined) => entry && adjust(linkTo(entry, all));
  const choose = (entry: Entry) => {
    setListOpen(false);
    if (entry !== selected) go({ ...route.value, ...linkTo(entry, all) });
  };
  const position = selected ? listed.indexOf(selected) : -1;
  return (
    <div class="review" data-list-open={listOpen}>
      <div class="warnings">
        {comparison.warnings.map((warning) => <p key={warning} class="banner" data-status="changed" role="note"><Icon name="alert" />{warning}</p>)}
      </div>
      <aside aria-label="Shots of the comparison">
        <ShotList groups={groups} shown={shown} selected={selected} onSelect={select} onChoose={choose} />
        <Progress comparison={comparison} />
      </aside>
      {selected ? (
        <ShotView comparison={comparison} entry={selected} next={listed[position + 1]} />
      ) : (
        <section class="shot"><NothingOpen entries={all} /></section>
      )}
      <nav class="pager" aria-label="Shots">
        <ActionButton action="previousShot" icon="up" disabled={position <= 0} run={() => select(step(listed, selected, -1))} />
        <button type="button" class="tool" aria-expanded={listOpen} onClick={() => setListOpen(!listOpen)}>
          <Icon name="list" />
          {position < 0 ? count(listed.length, "shot") : `${number(position + 1)} of ${number(listed.length)}`}
        </button>
        <ActionButton action="nextShot" icon="down" disabled={position === listed.length - 1} run={() => select(step(listed, selected, 1))} />
      </nav>
    </div>
  );
}

function Progress({ comparison }: { comparison: Comparison }) {
  const entries = comparison.entries.value;
  const pending = entries.filter(({ status }) => status === "pending").length;
  const { head } = comparison;
  return (
    <footer>
      <span role="status">{pending > 0 ? <><span class="spinner" />Comparing {count(pending, "shot")}</> : count(entries.length, "shot")}</span>
      {head.commit && <StoredLink url={head.commitUrl}>Commit {shortCommit(head.commit)}</StoredLink>}
    </footer>
  );
}

function NothingOpen({ entries }: { entries: Entry[] }) {
  const { id, q, show } = route.value;
  if (id) return <Notice title="Neither build has this shot" detail={id} advice="It may have been renamed. Pick one from the list." />;
  if (q || show) return <Notice icon="search" title="No shot matches" advice="Change the filter, or clear it." />;
  const unchanged = entries.filter(({ status }) => status === "unchanged").length;
  if (unchanged === 0) return <Notice title="Nothing was compared" advice="These builds hold no shots to compare. Pick another build, or capture without a filter." />;
  const rest = entries.length - unchanged;
  const advice = `${count(unchanged, "shot")} unchanged${rest > 0 ? `, ${number(rest)} skipped or ignored` : ""}. Pick one from the list to see it.`;
  return <Notice icon="check" title="No visual changes" advice={advice} />;
}
