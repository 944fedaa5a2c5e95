// Looking at a pair under other rules than those that gave its status.
import { computed, signal } from "@preact/signals";
import type { Rules } from "../engine/protocol";
import { ActionButton } from "../ui/controls";
import { count, dotted, number } from "../wording";
import { commit, draft, look } from "./look";
import type { Difference } from "./study";

const opened = signal(false);

/** Other rules never apply without the bar that says so. */
export const exploring = computed(() => opened.value || look.value.lens.threshold !== undefined || look.value.lens.includeAntiAliasing !== undefined);

function reset(): void {
  commit({ threshold: undefined, aa: undefined });
}

export function ExploreButton() {
  const toggle = () => {
    opened.value = !exploring.value;
    reset();
  };
  return <ActionButton named action="explore" icon="sliders" pressed={exploring.value} run={toggle} />;
}

export function ExploreBar({ rules, difference, stale }: { rules: Rules; difference: Difference; stale: boolean }) {
  const { threshold, includeAntiAliasing } = look.value.lens;
  const keepOpen = () => {
    opened.value = true;
    reset();
  };
  const byChannel = threshold === undefined && rules.tolerance !== undefined;
  return (
    <div class="strip explore" role="group" aria-label="Explore the rules">
      <label>
        Threshold
        <input
          type="range" aria-label="Threshold" min={0} max={1} step={0.005} value={threshold ?? rules.threshold}
          onInput={(event) => draft({ threshold: event.currentTarget.value })}
          onChange={() => commit()}
        />
        <code>{byChannel ? `±${rules.tolerance}` : (threshold ?? rules.threshold).toFixed(3)}</code>
      </label>
      <label>
        <input type="checkbox" checked={includeAntiAliasing ?? rules.includeAntiAliasing ?? false} onChange={(event) => commit({ aa: event.currentTarget.checked ? "count" : "ignore" })} />
        Count anti-aliasing
      </label>
      <output aria-busy={stale} data-testid="explored">{count(difference.changedPixels, "pixel")}</output>
      <button type="button" class="tool" disabled={threshold === undefined && includeAntiAliasing === undefined} onClick={keepOpen}>Reset</button>
      <small>A preview only: the shot's status does not change.</small>
    </div>
  );
}

export function AlignmentSummary({ difference: { segments = [], changedPixels } }: { difference: Difference }) {
  const [inserted, removed] = (["inserted", "removed"] as const).map((wanted) => {
    const rows = segments.reduce((sum, { kind, height }) => sum + (kind === wanted ? height : 0), 0);
    return rows > 0 && `${number(rows)} px ${wanted}`;
  });
  return (
    <p class="strip" data-testid="alignment">
      {inserted || removed ? dotted(inserted, removed, `${count(changedPixels, "pixel")} changed besides`) : "No rows were inserted or removed."}
    </p>
  );
}
