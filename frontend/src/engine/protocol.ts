// The methods of wasm/engine, and the messages that carry them to and from the worker.
import type { Box, BuildInfo, Index, RepoListing, Ruling, Shot, Status } from "../manifest";

export interface Outcome {
  status: Status;
  changedPixels: number;
  resized?: boolean;
  error?: string;
  /** Names the change, if it can have a verdict. */
  token?: string | undefined;
  /** The largest changed region. */
  focus?: Box;
}

/** One shot in both builds. One with equal pixel hashes has only a head. */
export interface Entry extends Outcome {
  position: number;
  key: string;
  id: string;
  loosened?: string[];
  base?: Shot;
  head?: Shot;
}

export interface Listing {
  base: BuildInfo;
  head: BuildInfo;
  environment?: { name: string; base: string; head: string }[];
  entries: Entry[];
  indexKey: string;
  approvalsKey: string;
}

interface PairRequest {
  base: string;
  head: string;
  position: number;
}

/** Each method's request and reply. The stored objects that it reads are passed beside the request. */
export interface Methods {
  index: [object, Index];
  repoKey: [{ repo: string }, string];
  repo: [object, RepoListing];
  readings: [{ repo: string; ref: string }, { repo: string; ref: string; indexKey: string }[]];
  resolve: [{ ref: string; project: string }, { key?: string; noBuild?: string }];
  compare: [object, Listing];
  verdicts: [{ base: string; head: string }, Record<string, Ruling>];
  settle: [PairRequest, Outcome];
  inspect: [PairRequest, { changedPixels: number; regions: Box[] | null }];
}

export const layers = ["base", "head", "mask"] as const;

export interface Band {
  layer: (typeof layers)[number] | undefined;
  y: number;
  bitmap: ImageBitmap;
}

export interface Call {
  id: number;
  method: keyof Methods;
  request: object;
  objects: (ArrayBuffer | undefined)[];
}

/**
 * A reply stays JSON, since the page parses a long listing faster than it would receive a clone.
 * A method that refuses its input gives an error. An engine that cannot run at all is broken.
 */
export type Answer = { id: number } & ({ json: string; bands: Band[] } | { error: string } | { broken: string });
