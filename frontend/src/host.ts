// The same files run on a static host, behind `onionskin view`, and in the desktop app.
export const host = document.documentElement.dataset["host"] as "static" | "live" | "desktop";

/** Where a bucket is. Credentials never pass through the page. */
export interface Connection {
  location: string;
  endpoint: string;
  region: string;
}

/** The methods of viewer/desktop's App, which Wails binds. */
interface DesktopApp {
  Opening(): Promise<{ location: string; query: string }>;
  Open(connection: Connection): Promise<void>;
  ChooseFolder(): Promise<string>;
  /** Asks where to save a file, and writes it there. Cancelling is not an error. */
  Save(name: string, base64: string): Promise<void>;
  Browse(url: string): Promise<void>;
  SetTitle(title: string): Promise<void>;
}

declare global {
  interface Window {
    go: { desktop: { App: DesktopApp } };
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
