// Which store the desktop window shows, and the commands that change it.
import { computed, effect, signal } from "@preact/signals";
import { type Connection, desktop, type Opening } from "../host";
import { messageOf } from "../problem";
import { adjust, href, parseRoute, route } from "../route";
import { shortcuts } from "../shortcuts";
import { switchTheme } from "../theme";

/** The name of the open store, if there is one. */
export const storeName = signal("");
/** Whether the start screen is shown. */
export const atStart = signal(false);
/** A link that waits for the user to say which store it belongs to. */
export const waitingLink = signal<Opening | undefined>(undefined);
/** The connection in the form. A new one has no id. */
export const editing = signal<Partial<Connection> | undefined>(undefined);
export const failure = signal("");
export const busy = signal(false);

/** Another store gets a new page, so that nothing read from the last one can show in it. */
export function enter(opening: Opening): void {
  if (opening.unmatched) {
    waitingLink.value = opening;
    atStart.value = true;
  } else if (opening.name) {
    location.replace(href(parseRoute(opening.query || (waitingLink.value?.query ?? ""))));
  }
}

/** Runs one command at a time, and shows its failure on the start screen. */
export async function attempt(command: () => Promise<Opening | void>): Promise<void> {
  if (busy.value || editing.value) return;
  busy.value = true;
  failure.value = "";
  try {
    const opening = await command();
    if (opening) enter(opening);
  } catch (error) {
    failure.value = messageOf(error);
    atStart.value = true;
  } finally {
    busy.value = false;
  }
}

/** The commands of viewer/desktop's menus. */
export const commands = {
  start: () => void (atStart.value = true),
  connect: () => {
    atStart.value = true;
    editing.value ??= { viewer: waitingLink.value?.unmatched ?? "" };
  },
  folder: () => attempt(async () => {
    const folder = await desktop().ChooseFolder("Open a project or a store");
    return folder ? desktop().Open(folder) : undefined;
  }),
  link: () => attempt(() => desktop().OpenClipboard()),
  images: () => attempt(() => desktop().CompareImages()),
  folders: () => attempt(() => desktop().CompareFolders()),
  back: () => (atStart.value ? leaveStart() : history.back()),
  forward: () => history.forward(),
  reload: () => location.reload(),
  theme: switchTheme,
  help: () => dispatchEvent(new KeyboardEvent("keydown", { key: shortcuts.help.label })),
};

export function leaveStart(): void {
  if (!storeName.value) return;
  atStart.value = false;
  failure.value = "";
  waitingLink.value = undefined;
}

export async function startDesktop(): Promise<void> {
  const opening = await desktop().Opening();
  storeName.value = opening.name;
  atStart.value = !opening.name;
  if (opening.unmatched) enter(opening);
  else if (opening.query) adjust(parseRoute(opening.query));

  window.runtime.EventsOn("menu", (command) => void commands[command as keyof typeof commands]());
  window.runtime.OnFileDrop((_x, _y, paths) => void attempt(() => desktop().Drop(paths)), false);
  // WebKitGTK would leave the viewer for whatever is dropped. Wails prevents that only on other systems.
  for (const type of ["dragenter", "dragover", "drop"]) addEventListener(type, (event) => event.preventDefault());
  addEventListener("paste", (event) => {
    if (!(event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement)) void commands.link();
  });

  const comparison = computed(() => {
    const { r, project, a, b } = route.value;
    return r && a && b ? href({ r, project, a, b }).slice(1) : "";
  });
  effect(() => void (comparison.value && desktop().Visit(comparison.value)));
}
