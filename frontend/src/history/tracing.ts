// Reads a window's manifests, newest first, and has the engine trace a shot through those that have arrived.
import { signal } from "@preact/signals";
import { explained, loadRepoIndex } from "../catalog";
import { engine } from "../engine/client";
import type { BuildInfo } from "../manifest";
import { messageOf, type Problem, problemOf } from "../problem";
import { readObject } from "../store";
import type { BuildWindow, Query, Reading, Trail } from "./protocol";

const parallelManifests = 6;
const redrawMs = 150;

export class Tracing {
  /** The readings are of the window's first builds, with no gap. */
  readonly progress = signal<{ readings: Reading[]; trails: Trail[]; problem?: Problem }>({ readings: [], trails: [] });
  readonly window: BuildWindow;
  readonly #name: string;

  static async open(repo: string, name: string, query: Query, closed: AbortSignal): Promise<Tracing> {
    const index = await loadRepoIndex(repo);
    const choose = (history: Query) => engine.call("window", { history }, index.slice(0));
    // A link outlives the build that it ends at.
    const chosen = choose(query).catch((error: unknown) => (query.through ? choose({ ...query, through: undefined }) : Promise.reject(error)));
    const tracing = new Tracing(await explained(chosen, { title: "There is no such history", advice: "Check the branch and the project in the link." }), name);
    tracing.#readAll(closed).catch((error: unknown) => (tracing.progress.value = { readings: [], trails: [], problem: problemOf(error) }));
    return tracing;
  }

  private constructor(window: BuildWindow, name: string) {
    this.window = window;
    this.#name = name;
  }

  async #readAll(closed: AbortSignal): Promise<void> {
    const { builds, through } = this.window;
    const readings: Reading[] = [];
    const underway: Promise<Reading>[] = [];
    const queue = builds.entries();
    let redraw: number | undefined;
    const publish = async () => {
      clearTimeout(redraw);
      redraw = undefined;
      const read = [...readings];
      this.progress.value = { readings: read, trails: await engine.call("trails", { history: { name: this.#name, through, readings: read } }) };
    };
    while (readings.length < builds.length && !closed.aborted) {
      while (underway.length < parallelManifests) {
        const { value } = queue.next();
        if (!value) break;
        underway.push(this.#read(...value));
      }
      const reading = await underway.shift();
      if (reading) readings.push(reading);
      // A failure here recurs in the last call, which reports it.
      redraw ??= setTimeout(() => void publish().catch(() => {}), redrawMs);
    }
    await publish();
  }

  /** A manifest that cannot be fetched becomes a reading that says so. */
  async #read(position: number, build: BuildInfo): Promise<Reading> {
    let problem = "";
    const manifest = await readObject(this.window.keys.slice(position, position + 1), { title: "It has been deleted", advice: "" })
      .catch((error: unknown) => void (problem = problemOf(error).detail ?? messageOf(error)));
    return engine.call("reading", { history: { name: this.#name, build, problem } }, manifest);
  }
}
