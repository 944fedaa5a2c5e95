// The parts of backend/api's JSON that the viewer shows.
import type { BuildInfo, ResultInfo } from "../manifest";

/** A visitor's has no name. */
export interface Session {
  name: string;
  admin: boolean;
  project?: string;
}

export interface Instance {
  id: string;
  slots: number;
  draining?: boolean;
  targets: { name: string; version?: string; problem?: string }[];
}

export type State = "queued" | "capturing" | "finishing" | "done" | "failed" | "cancelled";

/** How far a job or a task is. The total is 0 until it is known. */
export interface Advance {
  state: State;
  done: number;
  total: number;
}

export interface Job extends Advance {
  id: string;
  repo: string;
  project?: string;
  label?: string;
  branch?: string;
  commit?: string;
  subject?: string;
  round: number;
  startedAt: string;
  endedAt?: string;
  error?: string;
  outcome?: Outcome;
  tasks?: Task[];
  log?: Line[];
}

export interface Outcome {
  build: string;
  counts: BuildInfo["counts"];
  /** Set if storing the build is left to the client. */
  draft?: string;
  base?: string;
  changes?: ResultInfo["counts"];
  liveUrl?: string;
  hostedOnly?: boolean;
}

/** A job's shards are numbered between these two. */
export const [planTask, finishTask] = [0, 1000];

export interface Task extends Advance {
  number: number;
  attempt: number;
  instance?: string;
}

export interface Line {
  at: string;
  round: number;
  task: number;
  /** 0 for what happened to the job as a whole. */
  attempt: number;
  text: string;
}
