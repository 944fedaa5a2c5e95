// What the reviewer's keys and buttons do: which shots a verdict goes to, and where to go next.
import { useState } from "preact/hooks";
import type { Entry } from "../engine/protocol";
import type { Verdict } from "../manifest";
import { useShortcuts } from "../shortcuts";
import type { Verdicts } from "./verdicts";

export interface Judging {
  /** The listed changes that have been picked for one verdict. */
  marked: Set<Entry>;
  /** The listed changes that have no verdict. */
  waiting: Entry[];
  /** Picks a change or unpicks it. With a range, picks every change from the open shot to this one. */
  mark: (entry: Entry, range?: boolean) => void;
  unmark: () => void;
  /** Judges the open shot, and moves on to the next that waits. */
  decideOpen: (verdict: Verdict) => void;
  /** Judges the shots of the open one's group that have no verdict, listed or not, and moves on. */
  decideGroup: (verdict: Verdict) => void;
  decideMarked: (verdict: Verdict) => void;
  undo: () => void;
}

interface Shots {
  all: Entry[];
  listed: Entry[];
  open: Entry | undefined;
  select: (entry: Entry) => void;
  /** Called when a group's verdict leaves no listed shot waiting. */
  onExhausted: () => void;
}

export function useJudging(verdicts: Verdicts, { all, listed, open, select, onExhausted }: Shots): Judging {
  const [keys, setKeys] = useState<ReadonlySet<string>>(new Set());
  const changes = listed.filter(({ token }) => token);
  // A change that a filter hides gets no verdict, though it was picked before.
  const marked = new Set(changes.filter(({ key }) => keys.has(key)));
  const waiting = changes.filter((entry) => !verdicts.of(entry));

  const add = (entries: Entry[]) => setKeys(new Set([...keys, ...entries.map(({ key }) => key)]));
  const mark = (entry: Entry, range = false) => {
    const ends = [listed.indexOf(entry), open ? listed.indexOf(open) : -1];
    if (range && !ends.includes(-1)) add(listed.slice(Math.min(...ends), Math.max(...ends) + 1));
    else if (keys.has(entry.key)) setKeys(new Set([...keys].filter((key) => key !== entry.key)));
    else add([entry]);
  };
  const unmark = () => setKeys(new Set());
  const nextWaiting = (from: Entry) => [...listed.slice(listed.indexOf(from) + 1), ...waiting].find((entry) => entry.token && !verdicts.of(entry));
  const decideOpen = (verdict: Verdict) => {
    if (!open?.token) return;
    verdicts.decide([open], verdict);
    select(verdict === "undone" ? open : (nextWaiting(open) ?? open));
  };
  const decideGroup = (verdict: Verdict) => {
    // Until the store's verdicts are read, a shot that seems to wait may have one.
    if (!open?.group || !verdicts.known.value) return;
    verdicts.decide(all.filter((entry) => entry.group === open.group && !verdicts.of(entry)), verdict);
    const next = nextWaiting(open);
    select(next ?? open);
    if (!next) onExhausted();
  };
  const decideMarked = (verdict: Verdict) => {
    verdicts.decide([...marked], verdict);
    unmark();
  };
  const undo = () => {
    const [token, ...others] = verdicts.undo();
    const entry = token && others.length === 0 ? all.find((change) => change.token === token) : undefined;
    if (entry) select(entry);
  };

  const decide = marked.size > 0 ? decideMarked : decideOpen;
  useShortcuts(verdicts.readOnly ? {} : {
    accept: () => decide("accepted"),
    reject: () => decide("rejected"),
    acceptGroup: () => decideGroup("accepted"),
    rejectGroup: () => decideGroup("rejected"),
    undo,
    mark: () => open && mark(open),
    markAll: () => add(changes),
    unmark: marked.size > 0 ? unmark : undefined,
  });
  return { marked, waiting, mark, unmark, decideOpen, decideGroup, decideMarked, undo };
}
