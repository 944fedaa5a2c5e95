// A static host cannot be written to, so verdicts wait in the browser until a command stores them.
import { refOf } from "../browse/choice";
import type { BuildInfo, Verdict } from "../manifest";
import { withStorage } from "../storage";

/** Verdicts by token. */
export type Given = ReadonlyMap<string, Verdict>;

const flags = { accepted: "--accept", rejected: "--reject", undone: "--undo" } satisfies Record<Verdict, string>;

export class Draft {
  readonly #key: string;

  constructor(name: string) {
    this.#key = `onionskin.verdicts.${name}`;
  }

  /** A draft that cannot be parsed is an empty one. */
  read(): Given {
    return withStorage((storage) => new Map<string, Verdict>(JSON.parse(storage.getItem(this.#key) ?? "[]"))) ?? new Map();
  }

  write(given: Given): void {
    withStorage((storage) => (given.size > 0 ? storage.setItem(this.#key, JSON.stringify([...given])) : storage.removeItem(this.#key)));
  }
}

export function approveCommand(base: BuildInfo, head: BuildInfo, given: Given): string {
  const verdicts = Object.entries(flags).map(([verdict, flag]) => [flag, [...given].filter(([, its]) => its === verdict).map(([token]) => token).join(",")]);
  const options = [["--repo", head.repo], ["--base", refOf(base, head.repo)], ["--head", head.id], ...verdicts];
  return ["onionskin approve", ...options.flatMap(([flag, value]) => (value ? `${flag}=${quoted(value)}` : []))].join(" ");
}

/** One word for a POSIX shell. A backslash goes outside the quotes too, since fish reads it inside them. */
function quoted(text: string): string {
  return /^[\w@,./-]+$/.test(text) ? text : `'${text.replaceAll(/['\\]/g, "'\\$&'")}'`;
}
