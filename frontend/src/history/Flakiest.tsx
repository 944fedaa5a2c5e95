import { Rows } from "../browse/Rows";
import { explained } from "../catalog";
import { engine } from "../engine/client";
import { findObject } from "../store";
import { Link } from "../ui/controls";
import { useLoad } from "../ui/states";
import { StatusBadge } from "../ui/status";
import { ago, count, dotted, shortCommit } from "../wording";
import { historyLink } from "./links";
import type { FlakyShot } from "./protocol";

async function loadFlakiest(repo: string): Promise<FlakyShot[]> {
  const tally = await findObject(await engine.call("flakyKey", { repo }));
  return tally ? explained(engine.call("flakiest", {}, tally), { title: "", advice: "" }) : [];
}

/** The shots of a repo that have varied most often. Without any, it shows nothing. */
export function Flakiest({ repo }: { repo: string }) {
  const { value = [], problem } = useLoad(repo, () => loadFlakiest(repo));
  if (problem) return <p class="banner" data-status="failed" role="note">The list of flaky shots could not be read: {problem.detail}</p>;
  if (value.length === 0) return null;
  return (
    <section class="card" aria-label="Flakiest shots">
      <div class="row card-title"><h2>Flakiest shots</h2></div>
      <Rows items={value} first={5} render={(shot) => <FlakyRow key={`${shot.project} ${shot.key}`} repo={repo} shot={shot} />} />
    </section>
  );
}

function FlakyRow({ repo, shot: { id, key, project, lastSeen, runs, count: times } }: { repo: string; shot: FlakyShot }) {
  const run = runs?.at(-1);
  return (
    <Link class="row result" to={historyLink({ r: repo, id, key }, { project, through: run?.build })}>
      <span class="lines">
        <strong>{key}</strong>
        <small>{dotted(project, run?.pull ? `#${run.pull}` : undefined, run?.branch, shortCommit(run?.commit))}</small>
      </span>
      <StatusBadge status="changed">{`varied in ${count(times, "run")}`}</StatusBadge>
      <time dateTime={lastSeen}>{ago(lastSeen)}</time>
    </Link>
  );
}
