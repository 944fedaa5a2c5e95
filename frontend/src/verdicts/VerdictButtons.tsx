import type { Ruling, Verdict } from "../manifest";
import { shortcuts, tooltip } from "../shortcuts";
import { Icon } from "../ui/Icon";

export const verdictLooks = {
  rejected: { action: "reject", icon: "close", name: "Rejected" },
  accepted: { action: "accept", icon: "check", name: "Accepted" },
} as const;

export function rulingName({ verdict, reviewer }: Ruling): string {
  return reviewer ? `${verdict} by ${reviewer}` : verdict;
}

/** The open shot's verdict. Pressing the one that it has takes it back. */
export function VerdictButtons({ ruling, disabled, onDecide }: { ruling: Ruling | undefined; disabled: boolean; onDecide: (verdict: Verdict) => void }) {
  return (
    <div class="verdict-buttons" role="group" aria-label="Verdict">
      {ruling?.reviewer && <small class="reviewer">by {ruling.reviewer}</small>}
      {(["rejected", "accepted"] as const).map((verdict) => {
        const { action, icon, name } = verdictLooks[verdict];
        const given = ruling?.verdict === verdict;
        const title = given ? `${rulingName(ruling)}. Press to take it back.` : tooltip(action);
        return (
          <button key={verdict} type="button" class="button" data-verdict={verdict} aria-label={shortcuts[action].help} aria-pressed={given} title={disabled ? undefined : title} disabled={disabled} onClick={() => onDecide(given ? "undone" : verdict)}>
            <Icon name={icon} />
            <span>{given ? name : shortcuts[action].help}</span>
          </button>
        );
      })}
    </div>
  );
}
