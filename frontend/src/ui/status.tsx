import type { Status } from "../manifest";

/** Statuses in the order in which they need attention. Each has a sign, so colour is never the only cue. */
export const statuses = {
  failed: { name: "Failed", sign: "!" },
  changed: { name: "Changed", sign: "~" },
  pending: { name: "Comparing", sign: "…" },
  added: { name: "Added", sign: "+" },
  removed: { name: "Removed", sign: "−" },
  renamed: { name: "Renamed", sign: "→" },
  ignored: { name: "Ignored", sign: "○" },
  skipped: { name: "Skipped", sign: "○" },
  unchanged: { name: "Unchanged", sign: "=" },
  captured: { name: "Captured", sign: "" },
} satisfies Record<Status, { name: string; sign: string }>;

export const statusOrder = Object.keys(statuses) as Status[];

export function needsReview(status: Status): boolean {
  return statusOrder.indexOf(status) < statusOrder.indexOf("ignored");
}

export function StatusSign({ status }: { status: Status }) {
  return <span class="sign" data-status={status} aria-hidden="true">{statuses[status].sign}</span>;
}

export function StatusBadge({ status, children }: { status: Status; children?: string }) {
  return <span class="badge" data-status={status}>{children ?? statuses[status].name}</span>;
}
