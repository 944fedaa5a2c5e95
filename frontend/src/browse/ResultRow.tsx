import type { ResultInfo } from "../manifest";
import { Link } from "../ui/controls";
import { needsReview, StatusBadge, statusOrder } from "../ui/status";
import { ago, dotted, matches, number, shortCommit } from "../wording";

export function resultMatches(search: string | undefined, repo: string, result: ResultInfo): boolean {
  const { pull, branch, commit, project, owners = [] } = result;
  return matches(search, repo, pull && `#${pull.number}`, pull?.title, pull?.author, branch, commit, project, ...owners);
}

/** A recorded comparison, as a link to it. */
export function ResultRow({ repo, result }: { repo: string; result: ResultInfo }) {
  const { pull, base, baseRepo, head } = result;
  const tally = statusOrder.flatMap((status) => (status !== "pending" && needsReview(status) && result.counts[status] ? [[status, result.counts[status]] as const] : []));
  return (
    <Link class="row" to={{ r: repo, a: baseRepo ? `${baseRepo}@${base}` : base, b: head }}>
      <span class="lines">
        <strong>{pull?.title || result.branch || head}</strong>
        <small>{dotted(pull && `#${pull.number}`, result.project, pull?.author, shortCommit(result.commit), ago(result.createdAt))}</small>
      </span>
      {tally.map(([status, shots]) => <StatusBadge key={status} status={status}>{`${number(shots)} ${status}`}</StatusBadge>)}
      {tally.length === 0 && <StatusBadge status="unchanged">no changes</StatusBadge>}
    </Link>
  );
}
