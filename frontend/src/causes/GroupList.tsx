import { useMemo } from "preact/hooks";
import type { Comparison } from "../review/comparison";
import { go, route } from "../route";
import { Icon } from "../ui/Icon";
import { Listbox } from "../ui/Listbox";
import { count } from "../wording";
import { GroupDetails } from "./GroupDetails";
import { type CauseGroup, standing, tally } from "./groups";

const rowHeight = 56;

/** Lists only a group's shots and opens the first, or lists all again. */
export function chooseGroup(group: CauseGroup | undefined): void {
  go({ ...route.value, group: group?.id, ...(group && { id: undefined, key: undefined, type: undefined, show: undefined }) });
}

/** The groups, largest first. One of a single shot saves no work, so it is listed only while it is chosen. */
export function GroupList({ comparison }: { comparison: Comparison }) {
  const { verdicts } = comparison;
  const [all, wanted] = [comparison.groups.value, route.value.group];
  const groups = useMemo(() => all.filter(({ id, entries }) => entries.length > 1 || id === wanted), [all, wanted]);
  const sections = useMemo(() => [{ items: groups }], [groups]);
  if (groups.length === 0) return null;
  const chosen = groups.find(({ id }) => id === wanted);
  const render = (group: CauseGroup) => {
    const { left, rejected } = tally(group, verdicts);
    return (
      <>
        <span class="lines" title={group.title}>
          <span class="group-title">{group.title}</span>
          <small>{standing(group, verdicts)}</small>
        </span>
        {left === 0 && <span class="sign" data-verdict={rejected > 0 ? "rejected" : "accepted"}><Icon name={rejected > 0 ? "close" : "check"} /></span>}
      </>
    );
  };
  return (
    <div class="groups" style={{ "--rows": `${groups.length * rowHeight}px` }}>
      <div class="groups-heading">
        <h2>{count(groups.length, "group")} by cause{comparison.settling.value && ", so far"}</h2>
        {chosen && <GroupDetails group={chosen} comparison={comparison} />}
        {route.value.group && <button type="button" class="tool" onClick={() => chooseGroup(undefined)}>Show all</button>}
      </div>
      <Listbox
        label="Groups"
        sections={sections}
        rowHeight={rowHeight}
        selected={chosen}
        keyOf={({ id }) => id}
        nameOf={(group) => `${group.title}, in ${standing(group, verdicts)}`}
        render={render}
        onSelect={chooseGroup}
        onChoose={(group) => chooseGroup(group === chosen ? undefined : group)}
      />
    </div>
  );
}
