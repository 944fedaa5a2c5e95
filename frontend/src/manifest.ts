// The parts of backend/manifest's JSON that the viewer shows.
export interface Index {
  windowDays: number;
  repos: RepoEntry[];
}

export interface RepoEntry {
  name: string;
  dir: string;
  builds: BuildInfo[];
  results: ResultInfo[];
}

export interface RepoListing extends RepoEntry {
  /** The ids of the builds that may stand for their branches. */
  standing: string[];
  unreadable?: { key: string; error: string }[];
}

export interface BuildInfo {
  id: string;
  repo: string;
  project?: string;
  createdAt: string;
  label?: string;
  commit?: string;
  commitUrl?: string;
  source: string;
  liveUrl?: string;
  subject?: string;
  author?: string;
  branch?: string;
  defaultBranch?: string;
  dirty?: boolean;
  filtered?: boolean;
  fork?: boolean;
  counts: { captured: number; inherited: number; skipped: number; failed: number };
}

export interface ResultInfo {
  id: string;
  project?: string;
  createdAt: string;
  base: string;
  baseRepo?: string;
  head: string;
  branch?: string;
  commit?: string;
  pull?: { number: number; title?: string; author?: string };
  owners?: string[];
  counts: Record<Exclude<Status, "pending" | "captured">, number>;
}

/** One side of a pair, as the engine lists it. */
export interface Shot {
  id: string;
  viewport?: string;
  mode?: string;
  target?: string;
  group?: string;
  name?: string;
  width?: number;
  height?: number;
  /** Where to look for the image, in order. */
  imageKeys?: string[];
  notes?: { kind: string; text: string }[];
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export type Verdict = "accepted" | "rejected" | "undone";

export interface Ruling {
  verdict: Verdict;
  /** Unknown until the store has the verdict. */
  reviewer?: string;
}

/**
 * A pending shot has different pixel hashes, and has not been compared yet.
 * A captured one belongs to a build that is shown alone.
 */
export type Status = "failed" | "changed" | "pending" | "added" | "removed" | "renamed" | "ignored" | "skipped" | "unchanged" | "captured";
