import { useEffect } from "preact/hooks";
import { setTitle } from "../host";
import { Refusal } from "../problem";
import { ReadOnly } from "../server/Account";
import { finishTask, type Job, type Line, planTask, type Task } from "../server/api";
import { callServer, mayWrite } from "../server/session";
import { Link } from "../ui/controls";
import { Frame } from "../ui/Frame";
import { Icon } from "../ui/Icon";
import { Loading, Notice, useDeed } from "../ui/states";
import { ago, dotted, shortCommit } from "../wording";
import { JobOutcome } from "./JobOutcome";
import { hasEnded, jobName, Meter, pauseFor, StateBadge, timeTaken, Unreachable } from "./parts";
import { usePoll } from "./polling";

function pathOf(id: string): string {
  return `jobs/${encodeURIComponent(id)}`;
}

export function JobPage({ id }: { id: string }) {
  const { value: job, error, refresh } = usePoll(() => callServer<Job>("GET", `${pathOf(id)}?details`), pauseFor);
  const name = job && jobName(job);
  useEffect(() => setTitle(name, "Jobs"), [name]);
  if (error instanceof Refusal && [403, 404].includes(error.status)) {
    const problem = error.status === 404 ? { title: "There is no such job", detail: id, advice: "Check the link. A job is kept for 30 days, and its build stays in the store." } : { title: "This job is another project's", advice: "Sign out, and sign in with a token for that project." };
    return <Frame><Notice {...problem}><Link class="button" to={{ jobs: "all" }}>All jobs</Link></Notice></Frame>;
  }
  return (
    <Frame repo={job?.repo}>
      <Unreachable error={error} />
      {job ? <Details job={job} refresh={refresh} /> : <Loading>Reading the job</Loading>}
    </Frame>
  );
}

function Details({ job, refresh }: { job: Job; refresh: () => void }) {
  const { busy, failure, run } = useDeed();
  const { state, round, outcome, tasks = [], log = [] } = job;
  const ended = hasEnded(job);
  const act = () => run(() => callServer("POST", `${pathOf(job.id)}/${ended ? "retry" : "cancel"}`).finally(refresh));
  const rounds = [...new Set(log.map((line) => line.round))].toReversed();
  return (
    <div class="page job-page">
      <header class="page-header">
        <div>
          <h1>{jobName(job)}</h1>
          <p>{dotted(job.repo, job.project, job.branch, shortCommit(job.commit), job.id)}</p>
        </div>
        {mayWrite(job.repo) && (
          <button key={ended} type="button" class="button" disabled={busy || state === "finishing"} onClick={act}>
            <Icon name={ended ? "undo" : "close"} />
            {ended ? "Retry" : "Cancel"}
          </button>
        )}
      </header>
      {!mayWrite(job.repo) && <ReadOnly repo={job.repo} deed="retry or cancel its jobs" />}
      {failure && <p class="banner" data-status="failed" role="alert"><Icon name="alert" />That was not done: {failure}.</p>}
      <section class="card" aria-label="State">
        <div class="row job">
          <span role="status"><StateBadge state={state} /></span>
          <span class="lines">{dotted(`Started ${ago(job.startedAt)}`, timeTaken(job), round > 1 && `round ${round}`)}</span>
          {!outcome && <Meter of={job} />}
        </div>
        {job.error && <p class="banner" data-status={state}>{job.error}</p>}
        {outcome && <JobOutcome key={outcome.build} repo={job.repo} outcome={outcome} />}
      </section>
      {tasks.length > 0 && (
        <section class="card" aria-label="Tasks">
          <div class="row card-title"><h2>Tasks</h2></div>
          {tasks.map((task) => <TaskRow key={task.number} task={task} sharded={tasks.some(({ number }) => isShard(number))} />)}
        </section>
      )}
      {rounds.map((its) => <Log key={its} title={round > 1 ? `Log of round ${its}` : "Log"} lines={log.filter((line) => line.round === its)} />)}
    </div>
  );
}

function isShard(task: number): boolean {
  return task !== planTask && task !== finishTask;
}

/** A job that is not divided takes its shots in the plan's task. */
function taskName(task: number, sharded: boolean): string {
  return task === planTask ? (sharded ? "Plan" : "Capture") : task === finishTask ? "Finish" : `Shard ${task}`;
}

function TaskRow({ task, sharded }: { task: Task; sharded: boolean }) {
  return (
    <div class="row job">
      <StateBadge state={task.state}>{task.state === "capturing" ? "Running" : undefined}</StateBadge>
      <span class="lines">
        <strong>{taskName(task.number, sharded)}</strong>
        <small>{task.attempt > 0 ? dotted(`Attempt ${task.attempt}`, task.instance) : "Not started"}</small>
      </span>
      <Meter of={task} />
    </div>
  );
}

function Log({ title, lines }: { title: string; lines: Line[] }) {
  const sharded = lines.some(({ task }) => isShard(task));
  return (
    <section class="card" aria-label={title}>
      <div class="row card-title"><h2>{title}</h2></div>
      <ol class="job-log">
        {lines.map(({ at, task, attempt, text }, i) => (
          <li key={i}>
            <time dateTime={at} title={new Date(at).toLocaleString()}>{new Date(at).toLocaleTimeString("en-GB")}</time>
            <span>{attempt > 0 ? `${taskName(task, sharded)}, attempt ${attempt}` : "Job"}</span>
            <pre>{text}</pre>
          </li>
        ))}
      </ol>
    </section>
  );
}
