import { refOf } from "../browse/choice";
import { loadRepo } from "../catalog";
import type { Outcome } from "../server/api";
import { safeLiveURL } from "../shot/live";
import { Link, StoredLink } from "../ui/controls";
import { count, dotted, number } from "../wording";
import { Findings } from "./parts";
import { usePoll } from "./polling";

const draftPollMs = 10_000;

interface OutcomeProps {
  repo: string;
  outcome: Outcome;
}

export function JobOutcome(props: OutcomeProps) {
  return props.outcome.draft ? <Draft {...props} /> : <Stored {...props} />;
}

/** A draft's client stores the build and its comparison later, if at all. */
function Draft({ repo, outcome }: OutcomeProps) {
  const find = async (): Promise<Outcome | undefined> => {
    const { builds, results } = await loadRepo(repo);
    if (!builds.some(({ id }) => id === outcome.build)) return undefined;
    const result = results.find(({ head }) => head === outcome.build);
    return result ? { ...outcome, base: refOf({ repo: result.baseRepo || repo, id: result.base }, repo), changes: result.counts } : outcome;
  };
  const { value } = usePoll(() => find().catch(() => undefined), (found) => (found?.base ? undefined : draftPollMs));
  return value ? <Stored repo={repo} outcome={value} /> : <p class="row job-outcome">The shots went to the CI run that asked for them, which has not stored them as a build.</p>;
}

function Stored({ repo, outcome }: OutcomeProps) {
  const { build, base, counts, hostedOnly, draft } = outcome;
  const live = safeLiveURL(outcome.liveUrl);
  const shots = dotted(count(counts.captured + counts.inherited, "shot"), counts.inherited > 0 && `${number(counts.inherited)} inherited`, !base && !draft && "no approved baseline to compare with");
  return (
    <div class="row job-outcome">
      <span>{hostedOnly ? "Hosted, and not captured" : shots}</span>
      <Findings outcome={outcome} />
      <span class="job-links">
        {live && <StoredLink button url={live}>Open the hosted build</StoredLink>}
        {!hostedOnly && <Link class="button" to={{ r: repo, build, layout: "grid" }}>Browse the shots</Link>}
        {base && <Link class="button primary" to={{ r: repo, a: base, b: build }}>See the comparison</Link>}
      </span>
    </div>
  );
}
