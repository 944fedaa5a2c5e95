import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { explained, loadBuild } from "../catalog";
import { type CauseGroup, gather } from "../causes/groups";
import { engine } from "../engine/client";
import { fetchRecords } from "../engine/records";
import { fetchRowHashes } from "../engine/rows";
import type { Entry, GroupFacts, Listing, Outcome } from "../engine/protocol";
import type { BuildInfo } from "../manifest";
import { messageOf } from "../problem";
import { needsReview } from "../ui/status";
import { Verdicts } from "../verdicts/verdicts";
import { count } from "../wording";
import { fetchImages, type Inspection, InspectionCache, inspectionOf } from "./inspection";

export interface Refs {
  repo: string;
  project: string;
  /** Without a base, the head is shown alone. */
  base?: string;
  head: string;
}

/** Enough to hide a bucket's latency, and few enough that the open shot does not wait long for the worker. */
const parallelPairs = 4;
const redrawMs = 100;
/** A redraw goes through every entry, so a longer list is redrawn less often. */
const entriesPerRedraw = 2000;
/** Wording the groups takes the worker through every settled pair. */
const regroupMs = 1000;

/** Two builds held against each other. Pairs whose hashes differ are settled in the background. */
export class Comparison {
  readonly base: BuildInfo;
  readonly head: BuildInfo;
  readonly warnings: string[];
  readonly entries: Signal<Entry[]>;
  readonly verdicts: Verdicts;
  readonly groups: ReadonlySignal<CauseGroup[]> = computed(() => gather(this.entries.value, this.#groupFacts.value));
  readonly settling = computed(() => this.entries.value.some(({ status }) => status === "pending"));
  readonly #groupFacts = signal<GroupFacts[]>([]);
  readonly #cache = new InspectionCache();
  readonly #closed: AbortSignal;

  static async open({ repo, project, base, head }: Refs, closed: AbortSignal): Promise<Comparison> {
    const [headManifest, baseManifest] = await Promise.all([loadBuild(repo, project, head), base && loadBuild(repo, project, base)]);
    // The engine holds one comparison, which a slow predecessor must not replace.
    closed.throwIfAborted();
    const listing = await explained(engine.call("compare", {}, baseManifest || headManifest.slice(0), headManifest), {
      title: "A build cannot be read",
      advice: "Pick another build. If a newer Onionskin wrote it, publish that version's viewer.",
    });
    closed.throwIfAborted();
    if (!base) for (const entry of listing.entries) if (entry.status === "unchanged") entry.status = "captured";
    return new Comparison(listing, closed);
  }

  private constructor(listing: Listing, closed: AbortSignal) {
    this.base = listing.base;
    this.head = listing.head;
    this.warnings = warningsOf(listing);
    this.entries = signal(listing.entries);
    this.verdicts = new Verdicts(listing, closed);
    this.#closed = closed;
    closed.addEventListener("abort", () => this.#cache.clear());
    void this.#settleAll();
  }

  /** The pictures of the shot to show. They stay valid until another shot is shown. */
  show(entry: Entry): Promise<Inspection> {
    this.#cache.shown = entry.position;
    return this.#cache.get(entry, () => this.#inspect(entry));
  }

  prefetch(entry: Entry): void {
    if (needsReview(entry.status) && entry.status !== "failed") void this.#cache.get(entry, () => this.#inspect(entry));
  }

  causes(entry: Entry) {
    return engine.call("causes", this.#pair(entry));
  }

  #pair({ position }: Entry) {
    return { base: this.base.id, head: this.head.id, position };
  }

  async #inspect(entry: Entry): Promise<Inspection> {
    const images = await fetchImages(entry);
    if (!this.#cache.has(entry)) throw new Error("the reader has moved on");
    const { reply, bands } = await explained(engine.callWithBands("inspect", this.#pair(entry), ...images), {
      title: "An image cannot be read",
      advice: "The stored file is damaged. Delete it from the store, and capture that build again.",
    });
    return inspectionOf(entry, this.#pair(entry), reply, bands);
  }

  async #settleAll(): Promise<void> {
    const latest = [...this.entries.value];
    const queue = new Map(latest.filter(({ status }) => status === "pending").map((entry) => [entry.position, entry]));
    // The open shot goes first, since the reader is waiting for its causes.
    const next = () => queue.get(this.#cache.shown) ?? queue.values().next().value;
    let regroup: number | undefined;
    let redraw: number | undefined;
    const publish = () => {
      clearTimeout(redraw);
      redraw = undefined;
      this.entries.value = [...latest];
    };
    const work = async () => {
      for (let entry = next(); entry && !this.#closed.aborted; entry = next()) {
        queue.delete(entry.position);
        const outcome = await this.#settle(entry);
        latest[entry.position] = { ...entry, token: undefined, ...outcome };
        if (outcome.group) regroup ??= setTimeout(() => void this.#describeGroups().then(() => (regroup = undefined)), regroupMs);
        redraw ??= setTimeout(publish, redrawMs * Math.max(1, latest.length / entriesPerRedraw));
        if (entry.position === this.#cache.shown) publish();
      }
    };
    await Promise.all(Array.from({ length: parallelPairs }, work));
    clearTimeout(regroup);
    if (latest.some(({ group }) => group)) await this.#describeGroups();
    if (redraw !== undefined) publish();
  }

  async #describeGroups(): Promise<void> {
    // A group that is not described goes by its first shot's explanation.
    const facts = await engine.call("groups", { base: this.base.id, head: this.head.id }).catch(() => null);
    if (facts) this.#groupFacts.value = facts;
  }

  async #settle(entry: Entry): Promise<Outcome> {
    try {
      const objects = await Promise.all([fetchImages(entry), fetchRowHashes(entry), fetchRecords(entry)]);
      return await engine.call("settle", this.#pair(entry), ...objects.flatMap(([base, head]) => [base, head]));
    } catch (error) {
      return { status: "failed", changedPixels: 0, error: messageOf(error) };
    }
  }
}

function warningsOf({ environment, entries }: Listing): string[] {
  const warnings = [];
  if (environment) {
    const parts = environment.map(({ name, base, head }) => `${name} ${base} → ${head}`);
    warnings.push(`The builds were captured in different environments, which can change pixels by itself: ${parts.join("; ")}.`);
  }
  const loosened = entries.filter((entry) => entry.loosened);
  if (loosened.length > 0) {
    const ways = new Set(loosened.flatMap((entry) => entry.loosened ?? []));
    warnings.push(`The head's rules let more pass than the base's on ${count(loosened.length, "shot")}: ${[...ways].join("; ")}.`);
  }
  return warnings;
}
