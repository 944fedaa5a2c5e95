import { useState } from "preact/hooks";
import { host } from "../host";
import type { Verdict } from "../manifest";
import type { Comparison } from "../review/comparison";
import { ReadOnly } from "../server/Account";
import { tooltip } from "../shortcuts";
import { Dialog } from "../ui/controls";
import { Copyable } from "../ui/Copyable";
import { Icon } from "../ui/Icon";
import { count, dotted, number } from "../wording";
import { approveCommand } from "./draft";
import type { Judging } from "./judging";

/** How far the review has come, and the verdicts on many shots at once. */
export function VerdictBar({ comparison: { entries, verdicts }, judging }: { comparison: Comparison; judging: Judging }) {
  const changes = entries.value.filter(({ token }) => token);
  if (changes.length === 0) return null;
  const given = (verdict: Verdict) => changes.filter((entry) => verdicts.of(entry)?.verdict === verdict).length;
  const [accepted, rejected] = [given("accepted"), given("rejected")];
  const left = changes.length - accepted - rejected;
  const { marked, waiting } = judging;
  const picked = marked.size > 0;
  const decide = picked ? judging.decideMarked : (verdict: Verdict) => verdicts.decide(waiting, verdict);
  // A pair that is still being compared may yet fail, and one that seems to wait may have been rejected.
  const disabled = verdicts.readOnly || (!picked && (!verdicts.known.value || waiting.length === 0 || waiting.some(({ status }) => status === "pending")));
  const which = picked ? number(marked.size) : waiting.length === changes.length || waiting.length === 0 ? "all" : waiting.length === left ? "the rest" : `these ${number(waiting.length)}`;
  const summary = dotted(left > 0 ? `${number(left)} to review` : "All reviewed", accepted > 0 && `${number(accepted)} accepted`, rejected > 0 && `${number(rejected)} rejected`);
  return (
    <div class="verdict-bar" role="group" aria-label="Review">
      <div class="meter" aria-hidden="true">
        <i data-verdict="accepted" style={{ width: `${(100 * accepted) / changes.length}%` }} />
        <i data-verdict="rejected" style={{ width: `${(100 * rejected) / changes.length}%` }} />
      </div>
      <span role="status">{picked ? `${number(marked.size)} selected` : summary}</span>
      {picked ? (
        <button type="button" class="tool" title={tooltip("unmark")} onClick={judging.unmark}>Clear</button>
      ) : (
        <button type="button" class="tool" title={tooltip("undo")} disabled={!verdicts.canUndo} onClick={judging.undo}><Icon name="undo" />Undo</button>
      )}
      <div class="verdict-buttons">
        <button type="button" class="button" data-verdict="rejected" disabled={disabled} onClick={() => decide("rejected")}><Icon name="close" />Reject {which}</button>
        <button type="button" class="button" data-verdict="accepted" disabled={disabled} onClick={() => decide("accepted")}><Icon name="check" />Accept {which}</button>
      </div>
    </div>
  );
}

/** Says so whenever the verdicts on show are not the store's, or cannot be given. */
export function Unsaved({ comparison: { base, head, entries, verdicts } }: { comparison: Comparison }) {
  const [open, setOpen] = useState(false);
  const given = verdicts.unsaved.value;
  const [writeError, readError] = [verdicts.writeError.value, verdicts.readError.value];
  return (
    <div class="unsaved">
      {writeError && <p class="banner" data-status="failed" role="alert"><Icon name="alert" />A verdict was not saved: {writeError}. Check that you may write to the store, and give it again.</p>}
      {readError && <p class="banner" data-status="changed" role="status"><Icon name="alert" />The verdicts shown may be out of date: {readError}.</p>}
      {verdicts.readOnly && entries.value.some(({ token }) => token) && <ReadOnly repo={head.repo} deed="accept or reject its changes" />}
      {host === "static" && given.size > 0 && (
        <div class="banner" data-status="renamed">
          <span>{count(given.size, "verdict")} only in this browser</span>
          <button type="button" class="button primary" aria-haspopup="dialog" onClick={() => setOpen(true)}>Save verdicts</button>
          {open && (
            <Dialog title="Save your verdicts" onClose={() => setOpen(false)}>
              <div class="dialog-text">
                <p>This viewer cannot write to the store. Run this in the project's folder, or add <code>--store</code>.</p>
                <Copyable command text={approveCommand(base, head, given)} />
              </div>
            </Dialog>
          )}
        </div>
      )}
    </div>
  );
}
