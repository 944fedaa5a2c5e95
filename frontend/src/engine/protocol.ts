// The methods of wasm/engine, and the messages that carry them to and from the worker.
import type { HistoryMethods } from "../history/protocol";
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
  /** Why it changed, in a line. */
  explanation?: string;
  /** The causes that the line leaves out, for the search. */
  otherCauses?: string[];
  /** Shared by the shots that have the same causes, and no other change. */
  group?: string;
}

/** One shot in both builds. One with equal pixel hashes has only a head. */
export interface Entry extends Outcome {
  position: number;
  key: string;
  id: string;
  loosened?: string[];
  /** The row hashes that settle takes after the images, if there are any. */
  rowKeys?: string[];
  /** The records of elements that settle takes after those, if both shots have one. */
  recordKeys?: string[];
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

export interface Cause {
  element: string;
  change: string;
  /** How many such elements the shot has. Their boxes are in each image's pixels. */
  count: number;
  base?: Box[];
  head?: Box[];
}

export interface Edit {
  change: string;
  elements: string[];
}

export interface GroupFacts {
  id: string;
  title: string;
  edits: Edit[];
}

export interface PairRequest {
  base: string;
  head: string;
  position: number;
}

export interface Rules {
  threshold: number;
  tolerance?: number;
  includeAntiAliasing?: boolean;
  ignore?: Box[];
}

/** A reader's departure from a pair's rules. It never reaches the verdict. */
export interface Lens {
  threshold?: number | undefined;
  includeAntiAliasing?: boolean | undefined;
  align?: boolean;
}

/** A picture's size, and how many of its pixels, each way, one pixel of its bands stands for. */
export interface Sheet {
  width: number;
  height: number;
  step: number;
}

/** Rows of the aligned picture that start at y, and where they start in each image. */
export interface Segment {
  kind: "matched" | "inserted" | "removed";
  y: number;
  baseY: number;
  headY: number;
  height: number;
}

export interface Finding {
  sheet: Sheet;
  changedPixels: number;
  regions: Box[] | null;
  segments?: Segment[];
}

interface SideFacts {
  sheet: Sheet;
  masks?: Box[];
  motionKeys?: string[];
}

/** wasm/engine/study.go says which method reads which field. */
export interface Question {
  lens?: Lens;
  layer?: number;
  y?: number;
  x?: number;
  rows?: number[];
}

/** The replies of the methods that take a question. Each is null if the engine needs the pair's images. */
export interface Studies {
  explore: Finding;
  detail: boolean;
  probe: string[];
  drawDiff: string;
}

type StudyMethods = { [M in keyof Studies]: [PairRequest & { question: Question }, Studies[M] | null] };

/** Each method's request and reply. The stored objects that it reads are passed beside the request. */
export interface Methods extends StudyMethods, HistoryMethods {
  index: [object, Index];
  repoKey: [{ repo: string }, string];
  repo: [object, RepoListing];
  readings: [{ repo: string; ref: string }, { repo: string; ref: string; indexKey: string }[]];
  resolve: [{ ref: string; project: string }, { key?: string; noBuild?: string }];
  compare: [object, Listing];
  verdicts: [{ base: string; head: string }, Record<string, Ruling>];
  settle: [PairRequest, Outcome];
  causes: [PairRequest, { causes: Cause[]; doubt?: string }];
  groups: [{ base: string; head: string }, GroupFacts[] | null];
  inspect: [PairRequest, { base?: SideFacts; head?: SideFacts; rules: Rules; finding?: Finding }];
}

export const layers = ["base", "head", "changed", "excused"] as const;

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
