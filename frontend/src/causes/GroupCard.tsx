import type { Entry } from "../engine/protocol";
import type { Verdict } from "../manifest";
import type { Comparison } from "../review/comparison";
import { route } from "../route";
import { shortcuts, tooltip } from "../shortcuts";
import { Icon } from "../ui/Icon";
import { number } from "../wording";
import { GroupDetails } from "./GroupDetails";
import { chooseGroup } from "./GroupList";
import { standing, tally } from "./groups";

const buttons = [
  { verdict: "rejected", action: "rejectGroup", icon: "close", name: "Reject" },
  { verdict: "accepted", action: "acceptGroup", icon: "check", name: "Accept" },
] as const;

/** The open shot's group, and one verdict for those of its shots that have none. */
export function GroupCard({ comparison, entry, onDecide }: { comparison: Comparison; entry: Entry; onDecide: (verdict: Verdict) => void }) {
  const { verdicts } = comparison;
  const group = comparison.groups.value.find(({ id }) => id === entry.group);
  if (!group) return entry.status === "changed" ? <small class="group-card">In no group, so it needs a verdict of its own.</small> : null;
  const { left } = tally(group, verdicts);
  const settling = comparison.settling.value;
  if (group.entries.length === 1 && !settling) return <small class="group-card">No other shot has just these causes.</small>;
  return (
    <div class="group-card" role="group" aria-label="Group">
      <div class="line">
        <button type="button" class="tool group-size" title="List only these" aria-pressed={route.value.group === group.id} onClick={() => chooseGroup(route.value.group === group.id ? undefined : group)}>
          <span>Same in {standing(group, verdicts)}</span>
        </button>
        <GroupDetails group={group} comparison={comparison} />
      </div>
      <div class="verdict-buttons">
        {buttons.map(({ verdict, action, icon, name }) => (
          <button key={verdict} type="button" class="button" data-verdict={verdict} title={tooltip(action)} disabled={verdicts.readOnly || left === 0 || !verdicts.known.value} onClick={() => onDecide(verdict)}>
            <Icon name={icon} />
            {name} {left > 0 && number(left)}
            <span class="spoken"> of the group</span>
            <kbd aria-hidden="true">{shortcuts[action].label}</kbd>
          </button>
        ))}
      </div>
      {settling && <small>Still comparing, so the group may grow.</small>}
    </div>
  );
}
