import { useEffect, useMemo, useState } from "preact/hooks";
import { GroupCard } from "../causes/GroupCard";
import { GroupList } from "../causes/GroupList";
import type { Entry } from "../engine/protocol";
import { setTitle } from "../host";
import type { BuildInfo } from "../manifest";
import { adjust, go, route } from "../route";
import { hostedOnlyURL } from "../shot/live";
import { ActionButton, Link, StoredLink } from "../ui/controls";
import { Frame } from "../ui/Frame";
import { Icon } from "../ui/Icon";
import { step } from "../ui/Listbox";
import { Loading, Notice, useLoad } from "../ui/states";
import { needsReview } from "../ui/status";
import { useJudging } from "../verdicts/judging";
import { Unsaved, VerdictBar } from "../verdicts/VerdictBar";
import { VerdictButtons } from "../verdicts/VerdictButtons";
import { count, number, shortCommit, shotTitle } from "../wording";
import { BuildBar } from "./BuildBar";
import { Comparison, type Refs } from "./comparison";
import { Filters } from "./Filters";
import { filterEntries, groupEntries, isFiltered, linkTo, noFilter, selectEntry, shotOf } from "./selection";
import { ShotList } from "./ShotList";
import { ShotView } from "./ShotView";

export function Review(refs: Refs) {
  const { repo } = refs;
  const { value, problem } = useLoad(JSON.stringify(refs), (signal) => Comparison.open(refs, signal));
  const hosted = value && hostedOnlyURL(value.head);
  return (
    <Frame repo={repo} bar={<BuildBar repo={repo} base={value?.base} head={value?.head} />}>
      {problem && <Notice {...problem}><Link class="button" to={{ r: repo }}>Pick builds</Link></Notice>}
      {hosted ? <HostedOnly build={value.head} url={hosted} /> : value ? <Shots comparison={value} /> : !problem && <Loading>Reading the builds</Loading>}
    </Frame>
  );
}

function HostedOnly({ build, url }: { build: BuildInfo; url: string }) {
  useEffect(() => setTitle(build.repo), [build.repo]);
  return (
    <Notice icon="external" title="This build was hosted, and not captured" advice="It has no shots to show or compare.">
      <StoredLink button url={url}>Open the {build.source === "storybook" ? "Storybook" : "site"}</StoredLink>
    </Notice>
  );
}

/** The groups that the link's filters leave, and those of them that are on show. */
function useGroups({ entries, verdicts }: Comparison) {
  const { q, show, verdict, group, viewport, variant, browser, layout, build } = route.value;
  const all = entries.value;
  // Verdicts change what is listed only while they are filtered on.
  const revision = verdict && verdicts.revision.value;
  const groups = useMemo(
    () => groupEntries(filterEntries(all, { q, verdict, group, viewport, variant, browser }, verdicts)),
    [all, q, verdict, group, viewport, variant, browser, verdicts, revision],
  );
  const onlyChanges = layout === "grid" && !build;
  const shown = useMemo(() => groups.filter(({ status }) => (show ? status === show : !onlyChanges || needsReview(status))), [groups, show, onlyChanges]);
  return { all, groups, shown, listed: useMemo(() => shown.flatMap((section) => section.entries), [shown]) };
}

function Shots({ comparison }: { comparison: Comparison }) {
  const link = route.value;
  const { verdicts } = comparison;
  const grid = link.layout === "grid";
  const { all, groups, shown, listed } = useGroups(comparison);
  const selected = useMemo(() => selectEntry(all, listed, link), [all, listed, link]);
  // On a phone the list covers the shot while it is open.
  const [listOpen, setListOpen] = useState(false);

  const title = selected && !grid ? shotTitle(shotOf(selected)) : undefined;
  useEffect(() => setTitle(title, link.r), [title, link.r]);

  const select = (entry: Entry | undefined) => entry && adjust(linkTo(entry, all));
  const choose = (entry: Entry) => {
    setListOpen(false);
    if (grid) select(entry);
    if (grid || entry !== selected) go({ ...route.value, ...linkTo(entry, all), layout: undefined });
  };
  const position = selected ? listed.indexOf(selected) : -1;
  // From a group that is done, the way leads to the largest that is not, and then to the shots that have none.
  const onExhausted = () => {
    if (!link.group) return;
    const inOrder = [...comparison.groups.value.flatMap(({ entries }) => entries), ...all];
    const next = filterEntries(inOrder, { ...link, group: undefined }, verdicts).find((entry) => entry.token && !verdicts.of(entry));
    if (next) go({ ...route.value, ...linkTo(next, all), group: next.group, show: undefined });
  };
  const judging = useJudging(verdicts, { all, listed, open: grid && position < 0 ? undefined : selected, select, onExhausted });
  const groupCard = selected && <GroupCard comparison={comparison} entry={selected} onDecide={judging.decideGroup} />;
  // A shot that is still being compared may yet join the group.
  const awaited = link.group && comparison.settling.value && <Loading>Looking for the group's shots</Loading>;
  const actions = selected?.token && <VerdictButtons ruling={verdicts.of(selected)} disabled={verdicts.readOnly} onDecide={judging.decideOpen} />;
  return (
    <div class="review" data-layout={grid ? "grid" : "list"} data-list-open={listOpen}>
      <div class="warnings">
        {comparison.warnings.map((warning) => <p key={warning} class="banner" data-status="changed" role="note"><Icon name="alert" />{warning}</p>)}
      </div>
      <aside aria-label="List of shots">
        <Filters all={all} groups={groups} />
        <GroupList comparison={comparison} />
        {listed.length === 0 && (awaited || (isFiltered(link) ? <NoMatch /> : grid && <NothingOpen entries={all} />))}
        <ShotList groups={shown} grid={grid} explained={all.some(({ recordKeys }) => recordKeys)} selected={selected} verdicts={verdicts} judging={judging} onSelect={select} onChoose={choose} />
        <VerdictBar comparison={comparison} judging={judging} />
        <Progress comparison={comparison} />
      </aside>
      {!grid && selected && <ShotView comparison={comparison} entry={selected} next={listed[position + 1]} actions={actions} group={groupCard} />}
      {!grid && !selected && <section class="shot">{link.id ? <NoSuchShot id={link.id} /> : awaited || <NothingOpen entries={all} />}</section>}
      <Unsaved comparison={comparison} />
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

function NoMatch() {
  return (
    <p class="no-match">
      No shot matches.
      <button type="button" class="button" onClick={() => adjust(noFilter)}>Clear the filters</button>
    </p>
  );
}

function NoSuchShot({ id }: { id: string }) {
  return <Notice title={route.value.build ? "This build has no such shot" : "Neither build has this shot"} detail={id} advice="It may have been renamed. Pick one from the list." />;
}

function NothingOpen({ entries }: { entries: Entry[] }) {
  if (isFiltered(route.value)) return <Notice icon="search" title="No shot matches" advice="Change the filters, or clear them." />;
  if (route.value.build) return <Notice icon="image" title="This build has no shots" advice="Pick another build." />;
  const unchanged = entries.filter(({ status }) => status === "unchanged").length;
  if (unchanged === 0) return <Notice title="Nothing was compared" advice="These builds hold no shots to compare. Pick another build, or capture without a filter." />;
  const rest = entries.length - unchanged;
  const advice = `${count(unchanged, "shot")} unchanged${rest > 0 ? `, ${number(rest)} skipped or ignored` : ""}. Pick one from the list to see it.`;
  return <Notice icon="check" title="No visual changes" advice={advice} />;
}
