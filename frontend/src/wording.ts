// How numbers, times, builds and shots are put into words.
import type { BuildInfo, Shot } from "./manifest";

const numbers = new Intl.NumberFormat("en");
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const units = [["year", 31_536_000], ["month", 2_592_000], ["day", 86_400], ["hour", 3600], ["minute", 60]] as const;

export function number(value: number): string {
  return numbers.format(value);
}

export function count(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
}

export function ago(time: string): string {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  const unit = units.find(([, length]) => seconds >= length);
  return unit ? relative.format(-Math.floor(seconds / unit[1]), unit[0]) : "just now";
}

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${number(Math.floor(minutes / 60))} h ${minutes % 60} min`;
  return minutes > 0 ? `${minutes} min ${seconds % 60} s` : `${seconds} s`;
}

export function shortCommit(commit: string | undefined): string | undefined {
  return commit?.slice(0, 7);
}

export function buildName(build: BuildInfo): string {
  return build.label || build.branch || shortCommit(build.commit) || build.id;
}

/** A page or file is known by its path, a story by its title and name. */
export function shotTitle({ id, group, name }: Shot): string {
  if (!name || id === name || id.endsWith(`/${name}`)) return id;
  return group ? `${group} / ${name}` : name;
}

export function variantName(shot: Shot): string {
  return dotted(shot.viewport?.replace("x", "×"), shot.mode, shot.target);
}

export function dotted(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

/** Whether each word of a search is in one of the texts. */
export function matches(search: string | undefined, ...texts: (string | undefined)[]): boolean {
  if (!search) return true;
  const text = texts.join("\n").toLowerCase();
  return search.toLowerCase().split(/\s+/).every((word) => text.includes(word));
}
