import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import type { Entry } from "../engine/protocol";
import { adjust, route } from "../route";
import { Stage } from "../stage/Stage";
import { ActionButton } from "../ui/controls";
import { Icon } from "../ui/Icon";
import { Loading, Notice, useLoad } from "../ui/states";
import { StatusBadge } from "../ui/status";
import { count, dotted, shotTitle, variantName } from "../wording";
import type { Comparison } from "./comparison";
import type { Inspection } from "./inspection";
import { arrange, extent, type Mode, modes } from "./modes";
import { shotOf } from "./selection";

const highlight = signal(true);
const blend = signal(0.5);

interface ShotViewProps {
  comparison: Comparison;
  entry: Entry;
  /** The shot that the reader will probably open next. */
  next: Entry | undefined;
  /** Controls at the end of the header, such as the verdicts. */
  actions?: ComponentChildren;
}

export function ShotView({ comparison, entry, next, actions }: ShotViewProps) {
  const absence = absenceOf(entry);
  const { value, problem } = useLoad(entry.key, async () => (absence ? undefined : comparison.show(entry)));
  useEffect(() => void (value && next && comparison.prefetch(next)), [comparison, value, next]);

  const shot = shotOf(entry);
  const mode = modes.find((name) => name === route.value.mode) ?? "side";
  const paired = !absence && !problem && entry.base?.imageKeys && entry.head?.imageKeys;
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
        {paired && (
          <div class="segments" role="group" aria-label="View">
            {modes.map((name) => <ActionButton key={name} named action={name} icon={name} pressed={name === mode} run={() => adjust({ mode: name === "side" ? undefined : name })} />)}
          </div>
        )}
        {actions}
      </header>
      {shot.notes && (
        <details class="notes">
          <summary><Icon name="right" />{count(shot.notes.length, "note")} from the capture</summary>
          <ul>{shot.notes.map((note, index) => <li key={index}><span class="tag">{note.kind}</span>{note.text}</li>)}</ul>
        </details>
      )}
      {absence ?? (problem ? <Notice {...problem} /> : value ? <Pictures inspection={value} mode={mode} /> : <Loading>Comparing pixels</Loading>)}
    </section>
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

function Pictures({ inspection, mode }: { inspection: Inspection; mode: Mode }) {
  const image = useMemo(() => extent(inspection), [inspection]);
  const { regions, base, head } = inspection;
  return (
    <Stage scenes={arrange(inspection, { mode, highlight: highlight.value, blend: blend.value })} image={image} regions={regions}>
      {mode === "onion" && base && head && (
        <label class="dock-group blend">
          Base
          <input type="range" aria-label="Opacity of the head" min={0} max={1} step={0.01} value={blend.value} onInput={(event) => (blend.value = event.currentTarget.valueAsNumber)} />
          Head
        </label>
      )}
      {regions.length > 0 && (
        <div class="dock-group">
          <ActionButton action="highlight" icon="highlight" pressed={highlight.value} run={() => (highlight.value = !highlight.value)} />
        </div>
      )}
    </Stage>
  );
}

function finding({ status, base, head, changedPixels, resized, error }: Entry, inspection: Inspection | undefined): string | undefined {
  const pixels = inspection?.changedPixels ?? changedPixels;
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
