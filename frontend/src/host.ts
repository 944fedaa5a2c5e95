// The same files run on a static host, behind `onionskin view` or a capture server, and in the desktop app.
export const host = document.documentElement.dataset["host"] as "static" | "live" | "server" | "desktop";

/** The command that adds a build to the store on show. */
export function captureCommand(source: string): string {
  return host === "server" ? `onionskin upload ${source} --server ${location.origin}` : `onionskin capture ${source}`;
}

/** Where a store is and how to sign in. Only a saved one has an id. Keys never pass through the page. */
export interface Connection {
  id?: string;
  name?: string;
  location: string;
  endpoint?: string;
  region?: string;
  pathStyle?: boolean;
  profile?: string;
  instanceRole?: boolean;
  keychain?: boolean;
  viewer?: string;
}

/** A store, a comparison in it, or the paths of two images or folders. */
export interface Place {
  store?: Connection;
  query?: string;
  base?: string;
  head?: string;
  time?: string;
}

export interface Library {
  connections?: Connection[];
  recents?: Place[];
  defaults: Connection;
  profiles?: string[];
  cacheBytes: number;
}

/** What to show next. It has no name if no store was opened, as after a cancelled dialog. */
export interface Opening {
  name: string;
  query: string;
  /** The address of a link that belongs to no saved connection. */
  unmatched?: string;
}

export type KeySource = "clipboard" | "file" | "environment";

/** The methods of viewer/desktop's App, which Wails binds. */
interface DesktopApp {
  Opening(): Promise<Opening>;
  Open(text: string): Promise<Opening>;
  OpenPlace(place: Place): Promise<Opening>;
  OpenClipboard(): Promise<Opening>;
  Drop(paths: string[]): Promise<Opening>;
  CompareImages(): Promise<Opening>;
  CompareFolders(): Promise<Opening>;
  Library(): Promise<Library>;
  SaveConnection(connection: Connection): Promise<Opening>;
  RemoveConnection(id: string): Promise<Opening>;
  ImportKeys(from: KeySource): Promise<string>;
  DiscardKeys(): Promise<void>;
  Visit(query: string): Promise<void>;
  ClearRecents(): Promise<void>;
  ClearCache(): Promise<void>;
  ChooseFolder(title: string): Promise<string>;
  /** Asks where to save a file, and writes it there. Cancelling is not an error. */
  Save(name: string, base64: string): Promise<void>;
  Browse(url: string): Promise<void>;
  SetTitle(title: string): Promise<void>;
}

declare global {
  interface Window {
    go: { desktop: { App: DesktopApp } };
    runtime: {
      EventsOn(name: "menu", listen: (command: string) => void): void;
      OnFileDrop(listen: (x: number, y: number, paths: string[]) => void, onlyOnTargets: boolean): void;
    };
  }
}

export function desktop(): DesktopApp {
  return window.go.desktop.App;
}

export function setTitle(...parts: (string | undefined)[]): void {
  document.title = [...parts, "Onionskin"].filter(Boolean).join(" · ");
  if (host === "desktop") void desktop().SetTitle(document.title);
}

/** The URL of one of the viewer's own files, which all lie beside this script. */
export function assetURL(name: string): string {
  return new URL(name, import.meta.url).href;
}
