// Shows one story after another in a single page.

import { cancel, newestTimerId, pendingTimers, rewind } from "./clock";
import { describe } from "./host";
import { deferred, within } from "./native";
import { onLeaving } from "./network";
import { note } from "./notes";
import { wantFrame } from "./observers";
import { type Channel, type Entry, onChannel, preview, store, userGlobals, type Values } from "./preview";
import { reseed } from "./random";
import { record } from "./record";
import { cleanUp, inspect, markBeforeFile, markBooted, markLoaded } from "./residue";
import { pass, quiet, runPaced, runUntil } from "./settle";
import { comeToRest, HORIZON_MS, type Outcome, preloadFonts, type ShotOptions, takeShot } from "./shoot";
import { waitFor } from "./steps";
import { setMotion } from "./stillness";
import { type Census, takeCensus } from "./transient";

export interface StoryOptions extends ShotOptions {
  id: string;
  globals: Values | null;
  playTimeout: number;
  /** Give the play function real time. */
  paced: boolean;
  /** Shoot the story even if its play function fails. */
  flaky: boolean;
  /** Run the story and shoot nothing. */
  test: boolean;
  trusted: number[] | null;
}

const [LOAD_SEED, RENDER_SEED] = [2, 3];
// Storybook gives up waiting for animations after this long, and leaves the timer set.
const ANIMATION_GUARD_MS = 5000;
const PARAMETERS = ["onionskin", "chromatic", "visualRegression", "lostpixel", "viewport"];

let channel: Channel;
let initialGlobals: Values;
let viewport = "";
const ready = deferred();

/** What Storybook has said of the story being rendered. Errors win over the events that follow them. */
function newRender() {
  return { phase: "", played: false, ended: deferred(), done: false, error: "", inPlay: false, guardsFrom: Infinity, beforePlay: undefined as Census | undefined };
}
let render = newRender();

function fail(message: string): void {
  if (!render.error) Object.assign(render, { error: message, inPlay: render.played });
  end();
}

function end(): void {
  render.done = true;
  render.ended.resolve();
  ready.resolve();
}

function onPhase({ newPhase }: { newPhase: string }): void {
  // Whatever came before, each story starts at the same moment and with the same numbers.
  if (newPhase === "loading" && ["", "preparing"].includes(render.phase)) {
    rewind();
    reseed(RENDER_SEED);
  }
  if (newPhase === "playing") Object.assign(render, { played: true, beforePlay: takeCensus() });
  if (newPhase === "completing") render.guardsFrom = newestTimerId();
  render.phase = newPhase;
}

function onRendered(): void {
  const guard = pendingTimers().find((timer) => timer.id > render.guardsFrom && timer.delay === ANIMATION_GUARD_MS);
  cancel(guard?.id);
  end();
}

export function watchStorybook(): void {
  // Storybook's highlighter serves its panels, and restyles the whole page after every change.
  Object.assign(window, { __STORYBOOK_HIGHLIGHT_INITIALIZED: true });
  // A play function may submit a form or follow a link. What it did up to then is the shot.
  onLeaving((event, url) => {
    if (!render.phase || !event.cancelable) return;
    event.preventDefault();
    note("navigation", `kept from going to ${url}`);
  });
  onChannel((found) => {
    channel = found;
    channel.on("storyRenderPhaseChanged", onPhase);
    channel.on("storyRendered", onRendered);
    channel.on("storyMissing", (id?: string) => (id ? fail(`the story ${id} could not be loaded`) : ready.resolve()));
    channel.on("storyErrored", ({ title, description }: Values) => fail(`${title} ${description ?? ""}`));
    channel.on("unhandledErrorsWhilePlaying", (errors: unknown[]) => fail(describe(errors[0])));
    for (const event of ["configError", "storyThrewException", "playFunctionThrewException"]) {
      channel.on(event, (error: unknown) => fail(describe(error)));
    }
  });
}

/** Waits for the preview to start, and lists its entries if asked to. */
export async function boot({ list }: { list: boolean }): Promise<Entry[]> {
  const started = runPaced(ready.promise, Infinity);
  // A preview whose scripts failed never says anything.
  while (!(await within(1000, started))) {
    await quiet();
    if (document.readyState === "complete" && !(await within(2000, started))) preview();
  }
  if (render.error) throw new Error(`the Storybook did not start: ${render.error}`);
  const { view } = preview();
  // The "preparing" screen hides the root, and an element that is hidden cannot take focus.
  view.showPreparingStory = () => {};
  view.showErrorDisplay = (error) => fail(describe(error));
  view.showMain?.();
  initialGlobals = { ...userGlobals().globals };
  // The accessibility addon would otherwise audit every story, which takes longer than the shot.
  if (initialGlobals.a11y) initialGlobals.a11y = { ...initialGlobals.a11y, manual: true };
  userGlobals().globals = initialGlobals;
  await settleScripts();
  markBooted();
  const { entries, stories } = store().storyIndex;
  return list ? Promise.all(Object.values(entries ?? stories ?? {}).map(describeEntry)) : [];
}

/** Before 7, a docs page is told from a story only by a parameter. */
async function describeEntry({ id, title, name, importPath, type, subtype }: Entry): Promise<Entry> {
  const isDocs = async () => (await store().loadStory({ storyId: id })).parameters.docsOnly;
  return { id, title, name, importPath, subtype, type: type ?? ((await isDocs().catch(() => false)) ? "docs" : "story") };
}

async function settleScripts(): Promise<void> {
  await quiet();
  preloadFonts();
  await pass(HORIZON_MS);
}

/** Imports a stories file, and returns what each of its stories says about how to shoot it. */
export async function load({ ids }: { ids: string[] }): Promise<Values[]> {
  markBeforeFile();
  rewind();
  reseed(LOAD_SEED);
  const loading = Promise.all(ids.map((storyId) => store().loadStory({ storyId })));
  await runPaced(loading, Infinity);
  const stories = await loading;
  await settleScripts();
  markLoaded();
  return stories.map(({ parameters, storyGlobals }) => ({
    ...Object.fromEntries(PARAMETERS.map((name) => [name, plain(parameters[name])])),
    ownViewport: plain(storyGlobals?.viewport),
    initialViewport: plain(initialGlobals.viewport),
  }));
}

/** Parameters can hold anything, and only data crosses to Go. */
function plain(value: unknown): unknown {
  return value === undefined ? null : JSON.parse(JSON.stringify(value) ?? "null");
}

async function select(options: StoryOptions): Promise<void> {
  setMotion(options);
  // A resize must reach the page before the story does.
  const size = [innerWidth, innerHeight, devicePixelRatio].join();
  if (viewport && viewport !== size) {
    wantFrame();
    await quiet();
  }
  viewport = size;

  const story = await store().loadStory({ storyId: options.id });
  store().args.argsByStoryId[options.id] = story.initialArgs;
  const globals = { ...initialGlobals, ...options.globals };
  if (JSON.stringify(globals) !== JSON.stringify(userGlobals().globals)) {
    userGlobals().globals = globals;
    channel.emit("updateGlobals", { globals });
  }
  render = newRender();
  channel.emit("setCurrentStory", { storyId: options.id, viewMode: "story" });
}

/** Waits for the story and its play function. Returns the message that the latter failed with. */
async function play(options: StoryOptions): Promise<string | undefined> {
  const ended = options.paced ? await runPaced(render.ended.promise, options.playTimeout) : await runUntil(() => render.done, options.playTimeout);
  if (!ended) fail(`${render.played ? "the play function" : "the story"} did not finish within ${options.playTimeout / 1000} s`);
  if (render.error && !render.inPlay) throw new Error(render.error);
  return render.error || undefined;
}

export async function story(options: StoryOptions): Promise<Outcome> {
  await select(options);
  if (options.record) return record(options, () => render.done);
  const playError = await play(options);
  if (playError && !(options.flaky && options.paced)) return { playError };
  if (playError) note("flaky", `the play function failed: ${playError}`);
  if (options.test) return {};
  if (options.waitFor) await waitFor(options.waitFor);
  const stopAt = await comeToRest(options, !options.paced, render.beforePlay);
  if (render.error && !playError) throw new Error(render.error);
  const findings = inspect(options.trusted ?? []);
  if (findings.contaminated) return findings;
  return { ...findings, ...(stopAt ? { stopAt } : await takeShot(options)) };
}

/** Unmounts the story, and reports whether the page is fit for another. */
export async function leave({ leavingFile }: { leavingFile: boolean }): Promise<boolean> {
  const current = preview().currentRender;
  if (!current) return cleanUp(leavingFile);
  // Storybook reloads the page rather than leave a story that is still under way.
  if (render.error || !["completed", "finished", undefined].includes(current.phase)) return false;
  Object.assign(preview(), { currentRender: undefined, currentSelection: undefined, storyRenders: [] });
  let unmounted = false;
  const teardown = Promise.resolve(current.teardown?.({})).finally(() => (unmounted = true));
  if (!(await within(0, teardown)) && !(await runUntil(() => unmounted, HORIZON_MS))) return false;
  await teardown;
  return cleanUp(leavingFile);
}
