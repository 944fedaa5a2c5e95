import type { ResultInfo } from "../manifest";
import { Link } from "../ui/controls";
import { StatusBadge } from "../ui/status";
import { ago, dotted, matches, number, shortCommit } from "../wording";

const tallied = ["failed", "changed", "added", "removed", "renamed"] as const;

export function resultMatches(search: string | undefined, repo: string, result: ResultInfo): boolean {
  const { pull, branch, commit, project, owners = [] } = result;
  return matches(search, repo, pull && `#${pull.number}`, pull?.title, pull?.author, branch, commit, project, ...owners);
}

/** Keeps only the newest of a pull request's results, which are listed newest first. */
export function latestResults(results: ResultInfo[]): ResultInfo[] {
  const seen = new Set<string>();
  return results.filter(({ pull, project = "" }) => {
    if (!pull) return true;
    const key = `${pull.number} ${project}`;
    return !seen.has(key) && seen.add(key);
  });
}

export function Tally({ counts }: Pick<ResultInfo, "counts">) {
  const tally = tallied.filter((status) => counts[status] > 0);
  return (
    <span class="tally">
      {tally.map((status) => <StatusBadge key={status} status={status}>{`${number(counts[status])} ${status}`}</StatusBadge>)}
      {tally.length === 0 && <StatusBadge status="unchanged">{counts.unchanged + counts.ignored > 0 ? "no changes" : "nothing compared"}</StatusBadge>}
    </span>
  );
}

/** A recorded comparison, as a link to it. */
export function ResultRow({ repo, result, withRepo }: { repo: string; result: ResultInfo; withRepo?: boolean }) {
  const { pull, base, baseRepo, head, branch, counts } = result;
  const title = pull?.title || branch || head;
  return (
    <Link class="row result" to={{ r: repo, a: baseRepo ? `${baseRepo}@${base}` : base, b: head }}>
      <span class="lines">
        <strong>{title}</strong>
        <small>{dotted(withRepo && repo, pull && `#${pull.number}`, result.project, pull?.author, branch !== title && branch, shortCommit(result.commit), result.owners?.join(", "))}</small>
      </span>
      <Tally counts={counts} />
      <time dateTime={result.createdAt}>{ago(result.createdAt)}</time>
    </Link>
  );
}
