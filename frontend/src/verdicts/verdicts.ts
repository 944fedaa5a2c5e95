// The verdicts on one comparison: those that the store has, under those that it has not yet.
import { batch, computed, signal } from "@preact/signals";
import { engine } from "../engine/client";
import type { Entry, Listing } from "../engine/protocol";
import { host } from "../host";
import type { Ruling, Verdict } from "../manifest";
import { messageOf } from "../problem";
import { mayWrite } from "../server/session";
import { addObject, findObject } from "../store";
import { Draft, type Given } from "./draft";

const pollMs = 15_000;

export class Verdicts {
  /** What was given here and is not in the store: on its way there, or on a static host waiting for a command. */
  readonly unsaved = signal<Given>(new Map());
  /** What went wrong with the last attempt to write verdicts, and to read them. */
  readonly writeError = signal<string | undefined>(undefined);
  readonly readError = signal<string | undefined>(undefined);
  /** Whether the store's verdicts have been read at least once. */
  readonly known = signal(false);
  readonly #stored = signal(new Map<string, Ruling>());
  /** Each step has what its changes had before, and what it gave them. */
  readonly #steps = signal<{ before: Given; verdict: Verdict }[]>([]);
  /** A new value whenever any verdict may have changed. */
  readonly revision = computed(() => [this.#stored.value, this.unsaved.value]);
  readonly #listing: Listing;
  readonly #draft: Draft | undefined;
  /** Reads and writes take turns, so that an older index never hides a newer verdict. */
  #turn = Promise.resolve();
  #writes = 0;

  constructor(listing: Listing, closed: AbortSignal) {
    this.#listing = listing;
    if (!listing.entries.some(({ token }) => token)) return;
    const whileOpen = { signal: closed };
    if (host === "static") {
      const draft = (this.#draft = new Draft(draftName(listing)));
      this.unsaved.value = draft.read();
      addEventListener("storage", () => (this.unsaved.value = draft.read()), whileOpen);
    }
    addEventListener("beforeunload", (event) => this.#writes > 0 && event.preventDefault(), whileOpen);
    let reading = false;
    const poll = () => {
      if (document.hidden || reading) return;
      reading = true;
      void this.#refresh().finally(() => (reading = false));
    };
    void this.#refresh();
    const timer = setInterval(poll, pollMs);
    addEventListener("focus", poll, whileOpen);
    closed.addEventListener("abort", () => clearInterval(timer));
  }

  of({ token }: Entry): Ruling | undefined {
    const unsaved = token && this.unsaved.value.get(token);
    const ruling = unsaved ? { verdict: unsaved } : token ? this.#stored.value.get(token) : undefined;
    return ruling?.verdict === "undone" ? undefined : ruling;
  }

  /** Whether a server would refuse this reader's verdicts. */
  get readOnly(): boolean {
    return !mayWrite(this.#listing.head.repo);
  }

  get canUndo(): boolean {
    return this.#steps.value.length > 0;
  }

  decide(entries: Entry[], verdict: Verdict): void {
    const before = new Map(entries.flatMap(({ token }) => (token && this.#verdict(token) !== verdict ? [[token, this.#verdict(token)] as const] : [])));
    if (before.size === 0) return;
    batch(() => {
      this.#steps.value = [...this.#steps.value, { before, verdict }];
      this.#give([...before.keys()], verdict);
    });
  }

  /** Takes back the last step, except where someone has overruled it since. Returns the tokens that it was about. */
  undo(): string[] {
    const last = this.#steps.value.at(-1);
    if (!last) return [];
    const standing = [...last.before].filter(([token]) => this.#verdict(token) === last.verdict);
    batch(() => {
      this.#steps.value = this.#steps.value.slice(0, -1);
      for (const verdict of new Set(standing.map(([, before]) => before))) {
        this.#give(standing.filter(([, before]) => before === verdict).map(([token]) => token), verdict);
      }
    });
    return [...last.before.keys()];
  }

  /** Reads everyone's verdicts from the repo's index. */
  #refresh(): Promise<void> {
    const { base, head, indexKey } = this.#listing;
    return this.#inTurn(async () => {
      try {
        const index = await findObject(indexKey);
        if (!index) throw new Error(`${indexKey} is missing`);
        const rulings = await engine.call("verdicts", { base: base.id, head: head.id }, index);
        batch(() => {
          this.#stored.value = new Map(Object.entries(rulings));
          this.known.value = true;
          this.readError.value = undefined;
          if (this.#draft) this.#keep(this.#draft, this.unsaved.value);
        });
      } catch (error) {
        this.readError.value = messageOf(error);
      }
    });
  }

  #verdict(token: string): Verdict {
    return this.unsaved.value.get(token) ?? this.#storedVerdict(token);
  }

  #storedVerdict(token: string): Verdict {
    return this.#stored.value.get(token)?.verdict ?? "undone";
  }

  #give(tokens: string[], verdict: Verdict): void {
    const given = new Map([...this.unsaved.value, ...tokens.map((token) => [token, verdict] as const)]);
    if (this.#draft) return this.#keep(this.#draft, given);
    this.unsaved.value = given;
    this.writeError.value = undefined;
    this.#writes++;
    void this.#inTurn(() => this.#write(tokens, verdict));
  }

  /** A draft holds only what the store does not say already. */
  #keep(draft: Draft, given: Given): void {
    this.unsaved.value = new Map([...given].filter(([token, verdict]) => verdict !== this.#storedVerdict(token)));
    draft.write(this.unsaved.value);
  }

  async #write(changes: string[], verdict: Verdict): Promise<void> {
    const { base, head, approvalsKey } = this.#listing;
    try {
      const { author } = await addObject<{ author: string }>(approvalsKey, { base: base.id, baseRepo: base.repo, head: head.id, verdict, changes });
      this.#stored.value = new Map([...this.#stored.value, ...changes.map((token) => [token, { verdict, reviewer: author }] as const)]);
    } catch (error) {
      this.writeError.value = messageOf(error);
    }
    // Until the last write is answered, a later one may be about the same changes.
    if (--this.#writes === 0) this.unsaved.value = new Map();
  }

  #inTurn(task: () => Promise<void>): Promise<void> {
    return (this.#turn = this.#turn.then(task));
  }
}

function draftName({ base, head }: Listing): string {
  return JSON.stringify([base.repo, base.id, head.repo, head.id]);
}
