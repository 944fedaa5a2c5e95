import type { ComponentChildren } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { Causes } from "../causes/Causes";
import { Pointing } from "../causes/pointing";
import type { Entry } from "../engine/protocol";
import { HistoryButton } from "../history/HistoryButton";
import { adjust, route } from "../route";
import { ExploreButton } from "../shot/Explore";
import { look, modes } from "../shot/look";
import { Motion } from "../shot/Motion";
import { Pictures } from "../shot/Pictures";
import { ShotMenu } from "../shot/ShotMenu";
import { ActionButton } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { Loading, Notice, useLoad } from "../ui/states";
import { StatusBadge } from "../ui/status";
import { count, dotted, shotTitle, variantName } from "../wording";
import type { Comparison } from "./comparison";
import type { Inspection } from "./inspection";
import { linkTo, shotOf } from "./selection";

interface ShotViewProps {
  comparison: Comparison;
  entry: Entry;
  /** The shot that the reader will probably open next. */
  next: Entry | undefined;
  /** Controls at the end of the header, such as the verdicts. */
  actions?: ComponentChildren;
  /** Stands beside the causes. */
  group?: ComponentChildren;
}

export function ShotView({ comparison, entry, next, actions, group }: ShotViewProps) {
  const absence = absenceOf(entry);
  const [attempt, setAttempt] = useState(0);
  const { value, problem } = useLoad(`${attempt} ${entry.key}`, async () => (absence ? undefined : comparison.show(entry)));
  useEffect(() => void (value && next && comparison.prefetch(next)), [comparison, value, next]);
  // oxlint-disable-next-line exhaustive-deps -- a cause of one shot means nothing in the next
  const pointing = useMemo(() => new Pointing(), [entry.key]);

  const shot = shotOf(entry);
  const paired = Boolean(!absence && !problem && entry.base?.imageKeys && entry.head?.imageKeys);
  const filmed = Boolean(value?.base?.motionKeys ?? value?.head?.motionKeys);
  const moving = filmed && route.value.mode === "motion";
  const link = () => linkTo(entry, comparison.entries.peek());
  const shown = value && (moving ? <Motion key={entry.key} inspection={value} /> : <Pictures key={entry.key} inspection={value} link={link} pointing={pointing} />);
  const failure = problem && (
    <Notice {...problem}>
      <button type="button" class="button" onClick={() => setAttempt(attempt + 1)}>Try again</button>
    </Notice>
  );
  return (
    <section class="shot" aria-label="Shot">
      <header>
        <div class="lines">
          <div class="line">
            <h1>{shotTitle(shot)}</h1>
            <StatusBadge status={entry.status} />
          </div>
          <small data-testid="finding">{dotted(shot.viewport ? `Viewport ${variantName(shot)}` : variantName(shot), finding(entry, value))}</small>
        </div>
        {actions}
        <HistoryButton builds={comparison} entry={entry} />
        <ShotMenu builds={comparison} entry={entry} inspection={value} />
      </header>
      <Causes comparison={comparison} entry={entry} pointing={pointing}>{group}</Causes>
      {(paired || filmed) && <Toolbar paired={paired} filmed={filmed} moving={moving} />}
      <Notes entry={entry} />
      {absence ?? failure ?? shown ?? <Loading>Comparing pixels</Loading>}
    </section>
  );
}

function Toolbar({ paired, filmed, moving }: { paired: boolean; filmed: boolean; moving: boolean }) {
  const { mode, lens } = look.value;
  return (
    <div class="toolbar">
      <div class="segments" role="group" aria-label="View">
        {paired && modes.map((name) => (
          <ActionButton key={name} named action={name} icon={name} pressed={!moving && name === mode} run={() => adjust({ mode: name === "side" ? undefined : name })} />
        ))}
        {filmed && <ActionButton named action="motion" icon="motion" pressed={moving} run={() => adjust({ mode: moving ? undefined : "motion" })} />}
      </div>
      {paired && !moving && (
        <>
          <ActionButton named action="align" icon="align" pressed={lens.align ?? false} run={() => adjust({ align: lens.align ? undefined : "on" })} />
          <ExploreButton />
        </>
      )}
    </div>
  );
}

/** The head's notes, then those that only the base has: a request that failed there can be the cause of a change. */
function Notes({ entry: { base, head } }: { entry: Entry }) {
  const own = head?.notes ?? [];
  const earlier = (base?.notes ?? []).filter(({ kind, text }) => !own.some((note) => note.kind === kind && note.text === text));
  const notes = [...own, ...earlier.map(({ kind, text }) => ({ kind: `${kind}, in the base`, text }))];
  if (notes.length === 0) return null;
  return (
    <details class="notes">
      <summary><Icon name="right" />{count(notes.length, "note")} from the capture</summary>
      <ul>{notes.map((note, index) => <li key={index}><span class="tag">{note.kind}</span>{note.text}</li>)}</ul>
    </details>
  );
}

/** Says why a shot has nothing to show, if it has not. */
function absenceOf({ status, error, base, head }: Entry) {
  if (status === "skipped") {
    return <Notice icon="image" title="This shot was skipped" detail={error} advice="One of the builds left it out, so nothing is known of it. Capture without a filter to compare it." />;
  }
  if (status === "failed" && !(base?.imageKeys && head?.imageKeys)) {
    return <Notice title="This shot could not be captured" detail={error} advice="Nothing was compared. Fix the cause, and capture again." />;
  }
  return undefined;
}

function finding({ status, base, head, changedPixels, resized, error }: Entry, inspection: Inspection | undefined): string | undefined {
  const pixels = inspection?.difference?.changedPixels ?? changedPixels;
  const changed = count(pixels, "changed pixel");
  switch (status) {
    case "added":
      return "only in the head";
    case "removed":
      return "only in the base";
    case "renamed":
      return base && `was ${shotTitle(base)}`;
    case "unchanged":
      return pixels > 0 ? `${changed}, within the allowance` : "no changed pixels";
    case "changed":
      return dotted(changed, resized && `resized from ${base?.width}×${base?.height} to ${head?.width}×${head?.height}`);
    case "failed":
      // Without pictures, the error is on the stage already.
      return inspection && error;
    default:
      return undefined;
  }
}
