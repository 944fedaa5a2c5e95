import { useEffect } from "preact/hooks";
import { Rows, useRowKeys } from "../browse/Rows";
import { captureCommand, setTitle } from "../host";
import { adjust, route } from "../route";
import type { Instance, Job } from "../server/api";
import { callServer, session } from "../server/session";
import { Link, Search } from "../ui/controls";
import { Frame } from "../ui/Frame";
import { Loading, Notice } from "../ui/states";
import { ago, count, dotted, matches, number, shortCommit } from "../wording";
import { Findings, hasEnded, jobName, Meter, pauseFor, StateBadge, timeTaken, Unreachable } from "./parts";
import { usePoll } from "./polling";

function load() {
  return Promise.all([callServer<Job[]>("GET", "jobs"), session.value.name ? callServer<Instance[]>("GET", "instances") : undefined]);
}

export function Jobs() {
  const { value, error } = usePoll(load, ([jobs]) => pauseFor(...jobs));
  useEffect(() => setTitle("Jobs"), []);
  return (
    <Frame>
      <Unreachable error={error} />
      {value ? <div class="page"><JobList jobs={value[0]} />{value[1] && <Instances instances={value[1]} />}</div> : <Loading>Reading the jobs</Loading>}
    </Frame>
  );
}

function JobList({ jobs }: { jobs: Job[] }) {
  useRowKeys();
  const { q } = route.value;
  const found = jobs.filter((job) => matches(q, job.id, job.repo, job.project, job.label, job.branch, job.commit, job.subject, job.state));
  const queued = jobs.filter(({ state }) => state === "queued").length;
  const running = jobs.filter((job) => !hasEnded(job)).length - queued;
  return (
    <>
      <header class="page-header">
        <div>
          <h1>Jobs</h1>
          <p role="status">{dotted(running > 0 && `${number(running)} running`, queued > 0 && `${number(queued)} queued`) || "Nothing is running."}</p>
        </div>
        <Search main label="Repository, branch, commit or state" value={q} onChange={(text) => adjust({ q: text })} />
      </header>
      <section class="card" aria-label="Jobs">
        {jobs.length === 0 && <Notice icon="list" title="No jobs yet" advice="Upload a built Storybook or a site, with a token in ONIONSKIN_TOKEN." command={captureCommand("storybook-static")} />}
        {jobs.length > 0 && found.length === 0 && <p class="no-match">No recent job matches “{q}”.</p>}
        <Rows items={found} first={10} render={(job) => <JobRow key={job.id} job={job} />} />
      </section>
    </>
  );
}

function JobRow({ job }: { job: Job }) {
  const name = jobName(job);
  return (
    <Link class="row job" to={{ jobs: job.id }}>
      <StateBadge state={job.state} />
      <span class="lines">
        <strong>{name}</strong>
        <small>{dotted(job.repo, job.project, ...[job.branch, shortCommit(job.commit)].filter((part) => part !== name))}</small>
        {job.state === "failed" && <small class="job-error">{job.error}</small>}
      </span>
      {job.outcome ? <Findings outcome={job.outcome} /> : <Meter of={job} />}
      <span class="lines aside">
        <time dateTime={job.startedAt} title={new Date(job.startedAt).toLocaleString()}>{ago(job.startedAt)}</time>
        <small>{timeTaken(job)}</small>
      </span>
    </Link>
  );
}

function Instances({ instances }: { instances: Instance[] }) {
  return (
    <section class="card" aria-label="Instances">
      <div class="row card-title"><h2>Instances</h2></div>
      {instances.length === 0 && <p class="no-match">No instance has been heard from lately.</p>}
      {instances.map(({ id, slots, draining, targets }) => (
        <div key={id} class="row instance">
          <span class="lines">
            <span class="line"><strong>{id}</strong>{draining && <span class="tag">draining</span>}</span>
            <small>{targets.length > 0 ? `${count(slots, "capture")} at once` : "Hosts builds, and captures nothing"}</small>
          </span>
          <ul>
            {targets.map(({ name, version, problem }) => (
              <li key={name}>
                <StateBadge state={problem ? "failed" : "done"}>{problem ? "Not ready" : "Ready"}</StateBadge>
                <span><strong>{name}</strong> <small>{problem || version}</small></span>
              </li>
            ))}
          </ul>
        </div>
      ))}
    </section>
  );
}
