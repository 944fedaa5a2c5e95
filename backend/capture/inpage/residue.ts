// Keeps one story from showing what another left behind, without a new page for each. What can be
// put back is; what cannot makes the page dirty, and Go loads a new one.

import { cancel, fire, newestTimerId, pendingTimers } from "./clock";
import { digest } from "./digest";
import { paintsAnything } from "./extent";
import { changedData, ownGlobals, platform, restoreGlobals } from "./globals";
import { addedSheets, applies, definitions, scopedFingerprint, sheetsAltered, type SheetSizes, sheetSizes, watchDefinitions } from "./leftovers";
import { type Realm, wrap, wrapAccessor } from "./native";
import { forgetObservers } from "./observers";
import { drain } from "./pending";
import { focused, styleOf } from "./roots";
import { scrollPage } from "./tour";
import { spinners } from "./media";

const FLUSH_ROUNDS = 3;
const BACKDROP = ["background-color", "background-image", "color", "font-family", "font-size", "line-height", "box-sizing"];

/** Writes to stores that a page cannot put back at once. */
let lastingWrites = 0;

export function watchResidue(realm: Realm): void {
  watchDefinitions(realm);
  const counted = (call: () => unknown) => {
    lastingWrites++;
    return call();
  };
  wrap(realm.IDBFactory.prototype, "open", counted);
  wrap(realm.CacheStorage?.prototype, "open", counted);
  wrap((realm as { CookieStore?: { prototype: object } }).CookieStore?.prototype, "set", counted);
  wrapAccessor(realm.Document.prototype, "cookie", "set", (original) => {
    return function (this: Document, cookie: string) {
      counted(() => original.call(this, cookie));
    };
  });
}

const frameElements = () => [document.documentElement, document.body, storyRoot()];

function storyRoot(): HTMLElement {
  return document.querySelector<HTMLElement>("#storybook-root, #root") ?? document.body;
}

/** The attributes of html, body and the story's root, less those that Storybook sets for each story. */
function attributes(): Map<string, string> {
  const found = new Map<string, string>();
  for (const [index, element] of frameElements().entries()) {
    for (const { name, value } of element.attributes) {
      const own = name === "class" ? [...element.classList].filter((token) => !token.startsWith("sb-")).join(" ") : value;
      if (name !== "hidden" && (own || (name !== "class" && name !== "style"))) found.set(`${index} ${name}`, own);
    }
  }
  return found;
}

function differing(a: Map<string, string>, b: Map<string, string>): string[] {
  return [...new Set([...a.keys(), ...b.keys()])].filter((key) => a.get(key) !== b.get(key));
}

function snapshot() {
  return {
    attributes: attributes(),
    sheets: sheetSizes(),
    definitions: definitions(),
    children: new Set([...document.body.children, ...document.documentElement.children]),
    platform: platform(),
    globals: ownGlobals(),
    storage: [localStorage, sessionStorage].map((storage) => Object.entries<string>(storage)),
    timerId: newestTimerId(),
    lastingWrites,
    url: location.href,
  };
}
type Snapshot = ReturnType<typeof snapshot>;

/** The page before any stories file, before the present one, and before that file's first story. */
let booted: Snapshot;
let beforeFile: Snapshot;
let loaded: Snapshot;
let otherFilesSheets: CSSStyleSheet[] = [];
let suspects: CSSStyleSheet[] = [];
let used = false;
let beforeStory: SheetSizes = new Map();
/** Sheets that a story added as it rendered, as against those that came with a file. */
const renderedSheets = new WeakSet<CSSStyleSheet>();
/** Attributes that were put back. If a story does not set them again, they may have been set once for all. */
const restored = new Set<string>();

export function markBooted(): void {
  booted = beforeFile = loaded = snapshot();
}

export function markBeforeFile(): void {
  beforeFile = snapshot();
  suspects = otherFilesSheets = addedSheets(booted.sheets);
}

export function markLoaded(): void {
  loaded = snapshot();
  beforeStory = loaded.sheets;
}

const fingerprintsOf = (sheets: CSSStyleSheet[]) => sheets.flatMap((sheet) => scopedFingerprint(sheet) ?? []);

/**
 * Tells whether the story on show might look different in a page of its own.
 *
 * Some libraries add their stylesheet once, when first used, which would cost each of their stories
 * a new page. Go learns to trust such a sheet: it is `blamed` here, and then `injected` by the same
 * story in its new page. It also trusts each `backdrop` that it has seen in a new page. Another one
 * can mean that a library's global styles came back in a different order.
 */
export function inspect(trusted: number[]) {
  const styles = [document.documentElement, document.body].flatMap((element) => BACKDROP.map((name) => styleOf(element).getPropertyValue(name)));
  const backdrop = digest(new TextEncoder().encode(styles.join()));
  const sizes = sheetSizes();
  const injected = fingerprintsOf(addedSheets(beforeStory, sizes));
  const isTrusted = (sheet: CSSStyleSheet) => renderedSheets.has(sheet) && trusted.includes(scopedFingerprint(sheet) ?? -1);
  const culprits = suspects.filter((sheet) => !isTrusted(sheet) && applies([sheet], []));
  const touched = differing(loaded.attributes, attributes());
  const contaminated =
    culprits.length > 0 ||
    (used && !trusted.includes(backdrop)) ||
    [...restored].some((key) => !touched.includes(key)) ||
    applies([], beforeFile.definitions.slice(booted.definitions.length));
  const blamed = fingerprintsOf(culprits.filter((sheet) => renderedSheets.has(sheet))).filter((print) => !injected.includes(print));
  return { contaminated, blamed, injected, backdrop };
}

/** Runs the timers that a story left, since libraries wait for theirs. A loop cannot be ended. */
async function flushTimers(since: number): Promise<boolean> {
  const left = () => pendingTimers().filter((timer) => timer.id > since);
  for (let round = 0; round < FLUSH_ROUNDS && left().length > 0; round++) {
    for (const timer of left().toSorted((a, b) => a.at - b.at)) {
      if (timer.kind !== "interval" && left().includes(timer)) fire(timer);
    }
    await drain();
  }
  const loops = left();
  for (const { id } of loops) cancel(id);
  return loops.length === 0;
}

function restore(to: Snapshot): void {
  for (const key of differing(to.attributes, attributes())) {
    restored.add(key);
    const element = frameElements()[Number(key[0])];
    const [name, value] = [key.slice(2), to.attributes.get(key)];
    if (name === "class") element?.setAttribute(name, [value ?? "", ...[...element.classList].filter((t) => t.startsWith("sb-"))].join(" "));
    else if (value === undefined) element?.removeAttribute(name);
    else element?.setAttribute(name, value);
  }
  for (const [index, storage] of [localStorage, sessionStorage].entries()) {
    const entries = to.storage[index] ?? [];
    if (JSON.stringify(Object.entries(storage)) === JSON.stringify(entries)) continue;
    storage.clear();
    for (const [key, value] of entries) storage.setItem(key, value);
  }
  restoreGlobals(to.globals);
  if (location.href !== to.url) history.replaceState(null, "", to.url);
  (focused() as HTMLElement | null)?.blur?.();
  getSelection()?.removeAllRanges();
  scrollPage(0);
  spinners.clear();
  forgetObservers();
}

/** What a module did as it was imported cannot be undone: another file that imports it would not redo it. */
function importsLeftState(): boolean {
  return (
    differing(booted.attributes, loaded.attributes).length > 0 ||
    JSON.stringify(booted.storage) !== JSON.stringify(loaded.storage) ||
    changedData(booted.globals, loaded.globals).length > 0
  );
}

/** Cleans up after a story that was unmounted, and reports whether the page can take another. */
export async function cleanUp(leavingFile: boolean): Promise<boolean> {
  const base = leavingFile ? booted : loaded;
  if (!(await flushTimers(base.timerId))) return false;
  const present = snapshot();
  if (
    present.lastingWrites !== base.lastingWrites ||
    present.platform.some((value, index) => !Object.is(value, base.platform[index])) ||
    sheetsAltered(base.sheets, present.sheets) ||
    [...present.children].some((child) => !base.children.has(child) && paintsAnything(child)) ||
    (leavingFile && importsLeftState())
  ) {
    return false;
  }
  restore(loaded);
  const added = addedSheets(loaded.sheets, present.sheets);
  for (const sheet of added) renderedSheets.add(sheet);
  suspects = [...otherFilesSheets, ...added];
  beforeStory = present.sheets;
  used = true;
  return true;
}
