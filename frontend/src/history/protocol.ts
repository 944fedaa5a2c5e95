// The methods of wasm/engine/history.go, and the JSON of backend/history.
import type { BuildInfo, Shot } from "../manifest";

export interface Query {
  project: string;
  branch?: string | undefined;
  through?: string | undefined;
  limit?: number | undefined;
}

export interface BuildWindow {
  project?: string;
  branch: string;
  through?: string;
  older: number;
  /** Newest first, each with the key of its manifest. */
  builds: BuildInfo[];
  keys: string[];
  branches: string[];
}

/** A build cut down to one subject. The page only hands it back. */
export interface Reading {
  id: string;
  error?: string;
}

export interface Sighting {
  build: string;
  createdAt: string;
  label?: string;
  commit?: string;
  subject?: string;
  author?: string;
  pixelHash?: string;
}

export interface Change extends Sighting {
  kind: "first" | "added" | "changed" | "environment" | "varied" | "removed" | "failed" | "recovered";
  base?: string;
  environment?: { name: string; base: string; head: string }[];
  error?: string;
}

export interface Exclusion {
  reason: string;
  builds: number;
}

export interface Stability {
  verdict: "insufficient evidence" | "no variation observed" | "variation observed" | "recurring variation";
  summary: string;
  build?: string;
  commit?: string;
  observations: (Sighting & { outcome: number })[];
  outcomes: number;
  excluded: Exclusion[];
  searched: number;
  maxBuilds: number;
  maxObservations: number;
}

export interface Trail {
  key: string;
  changes: Change[];
  leftOut: Exclusion[];
  stability: Stability;
  /** One for each reading. */
  shots: (Shot | null)[];
}

export interface FlakyShot {
  project?: string;
  key: string;
  id: string;
  count: number;
  lastSeen: string;
  runs: { build: string; branch?: string; commit?: string; pull?: number }[] | null;
}

export interface HistoryMethods {
  window: [{ history: Query }, BuildWindow];
  reading: [{ history: { name: string; build: BuildInfo; problem: string } }, Reading];
  trails: [{ history: { name: string; through: string | undefined; readings: Reading[] } }, Trail[]];
  flakyKey: [{ repo: string }, string];
  flakiest: [object, FlakyShot[]];
}
