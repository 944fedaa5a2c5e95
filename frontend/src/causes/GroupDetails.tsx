import { useState } from "preact/hooks";
import type { Comparison } from "../review/comparison";
import { Dialog } from "../ui/controls";
import { type CauseGroup, standing } from "./groups";

/** A button that shows each of a group's edits, with every element that it was made to. */
export function GroupDetails({ group, comparison }: { group: CauseGroup; comparison: Comparison }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="tool" aria-haspopup="dialog" disabled={group.edits.length === 0} onClick={() => setOpen(true)}>Edits</button>
      {open && (
        <Dialog title="The group's edits" onClose={() => setOpen(false)}>
          <div class="dialog-text">
            <p>{standing(group, comparison.verdicts)}. {comparison.settling.value ? "More may join: some are still being compared." : "No other change was found in them."}</p>
            <dl class="edits" tabIndex={0}>
              {group.edits.map(({ change, elements }, index) => (
                <div key={index}>
                  <dt>{change}</dt>
                  <dd><code>{elements.join(", ")}</code></dd>
                </div>
              ))}
            </dl>
          </div>
        </Dialog>
      )}
    </>
  );
}
