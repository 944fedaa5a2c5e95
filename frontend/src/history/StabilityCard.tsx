import { host } from "../host";
import type { Status } from "../manifest";
import { Link } from "../ui/controls";
import { Copyable } from "../ui/Copyable";
import { StatusBadge } from "../ui/status";
import { count, shortCommit } from "../wording";
import { exclusions, FramePicture, type ShotsByBuild } from "./Filmstrip";
import { buildLink, comparisonLink, type Place } from "./links";
import type { Stability } from "./protocol";

const tones: Record<Stability["verdict"], Status> = {
  "insufficient evidence": "skipped",
  "no variation observed": "added",
  "variation observed": "changed",
  "recurring variation": "failed",
};

export function StabilityCard({ place, stability, shots }: { place: Place; stability: Stability; shots: ShotsByBuild }) {
  const { verdict, summary, commit, observations, outcomes, excluded, searched, maxBuilds, maxObservations } = stability;
  const firsts = observations.filter((one) => one === observations.find(({ outcome }) => outcome === one.outcome));
  // A shot with no viewport was imported, and cannot be taken again.
  const repeatable = place.key !== place.id;
  return (
    <section class="card stability" aria-label="Stability">
      <div class="row card-title">
        <h2>Stability {commit && <small>at {shortCommit(commit)}</small>}</h2>
        <StatusBadge status={tones[verdict]}>{verdict}</StatusBadge>
      </div>
      <div class="findings">
        <p>{summary}</p>
        {observations.length > 0 && (
          <ol class="observations" aria-label="Outcomes, oldest first">
            {observations.map(({ build, outcome }) => <li key={build} title={`Build ${build}`}><Link class="button" to={buildLink(place, build)}>{outcome}</Link></li>)}
          </ol>
        )}
        {verdict === "insufficient evidence" && repeatable && host !== "server" && <Copyable command text="onionskin capture SOURCE --repeat 5" />}
      </div>
      {outcomes > 1 && (
        <ol class="filmstrip">
          {firsts.map(({ build, outcome }) => (
            <li key={build} class="frame">
              <Link to={comparisonLink(place, firsts[0]?.build ?? build, firsts[Math.max(1, outcome - 1)]?.build ?? build)}>
                <FramePicture shot={shots.get(build)} />
                <span class="lines">
                  <strong>Outcome {outcome} <small>{count(observations.filter((other) => other.outcome === outcome).length, "capture")}</small></strong>
                  <span class="opens">See where it differs from {outcome === 1 ? 2 : 1}</span>
                </span>
              </Link>
            </li>
          ))}
        </ol>
      )}
      <p class="remark">
        {excluded.length > 0 && `Excluded: ${exclusions(excluded)}. `}
        {count(searched, "build")} searched; at most {maxObservations} captures within {maxBuilds} builds count. This changes no status and no approval.
      </p>
    </section>
  );
}
