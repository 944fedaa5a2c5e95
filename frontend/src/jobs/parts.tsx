// What the list of jobs and one job's page both show.
import { Tally } from "../browse/ResultRow";
import type { Status } from "../manifest";
import { messageOf } from "../problem";
import type { Advance, Job, Outcome, State } from "../server/api";
import { Icon } from "../ui/Icon";
import { StatusBadge } from "../ui/status";
import { duration, number, shortCommit } from "../wording";

/** Each state borrows the colour of a shot's status. */
const states = {
  queued: ["Queued", "skipped"],
  capturing: ["Capturing", "renamed"],
  finishing: ["Finishing", "renamed"],
  done: ["Done", "added"],
  failed: ["Failed", "failed"],
  cancelled: ["Cancelled", "skipped"],
} satisfies Record<State, [string, Status]>;

export function hasEnded({ state }: Advance): boolean {
  return state === "done" || state === "failed" || state === "cancelled";
}

/** Anyone can add or retry a job, so polling only slows once all have ended. */
export function pauseFor(...jobs: Job[]): number {
  return jobs.every(hasEnded) ? 3000 : 1000;
}

export function jobName(job: Job): string {
  return job.subject || job.label || job.branch || shortCommit(job.commit) || job.id;
}

export function timeTaken({ startedAt, endedAt }: Job): string {
  return duration((endedAt ? Date.parse(endedAt) : Date.now()) - Date.parse(startedAt));
}

export function StateBadge({ state, children }: { state: State; children?: string | undefined }) {
  const [name, status] = states[state];
  return <span class="job-state"><StatusBadge status={status}>{children ?? name}</StatusBadge></span>;
}

export function Meter({ of }: { of: Advance }) {
  const { done, total } = of;
  if (total === 0) return null;
  return (
    <small class="job-meter">
      {!hasEnded(of) && <progress aria-label="Progress" value={done} max={total} />}
      {number(done)} of {number(total)}
    </small>
  );
}

export function Findings({ outcome: { changes, counts } }: { outcome: Outcome }) {
  if (changes) return <Tally counts={changes} />;
  return counts.failed > 0 ? <StatusBadge status="failed">{`${number(counts.failed)} failed`}</StatusBadge> : null;
}

export function Unreachable({ error }: { error: unknown }) {
  if (!error) return null;
  return <p class="banner" data-status="changed" role="status"><Icon name="alert" />The server is not answering ({messageOf(error)}). This page catches up once it does.</p>;
}
