// Who is signed in to a capture server. The token stays in a cookie that no script can read.
import { signal } from "@preact/signals";
import { host } from "../host";
import { refusal } from "../problem";
import { route } from "../route";
import type { Session } from "./api";

/** A server that hangs must not stop the polling for good. */
const timeoutMs = 20_000;
const visitor: Session = { name: "", admin: false };

export const session = signal(visitor);

/** Why the sign-in form stands in for the link's screen, if it does. */
export const signingIn = signal<"needed" | "ended" | "asked" | "link" | undefined>(undefined);

route.subscribe(() => (signingIn.value = undefined));

// The server sends a sign-in link that it refuses here.
if (host === "server" && location.hash === "#refused") {
  history.replaceState(null, "", location.pathname);
  signingIn.value = "link";
}

export function mayWrite(repo: string): boolean {
  return host !== "server" || session.value.admin || session.value.project === repo;
}

/** Says why mayWrite is false, given what that rules out. */
export function onlyReading(repo: string, deed: string): string {
  const { name, project } = session.value;
  return `${name ? `Your token is for ${project}` : "You are not signed in"}, so you can read ${repo} but not ${deed}.`;
}

/** Brings up the sign-in form if a server asks for a token. */
export function noticeRefusal({ status }: Response): void {
  if (host !== "server" || status !== 401) return;
  signingIn.value ??= session.value.name ? "ended" : "needed";
  session.value = visitor;
}

export async function callServer<T>(method: "GET" | "POST" | "DELETE", path: string, body?: object): Promise<T> {
  const response = await fetch(`/_api/${path}`, { method, ...(body && { body: JSON.stringify(body) }), signal: AbortSignal.timeout(timeoutMs) });
  // A mistyped token says nothing of the one in the cookie.
  if (path !== "session") noticeRefusal(response);
  if (!response.ok) throw await refusal(response);
  return (await response.json()) as T;
}

/** With no answer, the page is a visitor's. Its screen meets the same refusal or fault, and shows it. */
export async function loadSession(): Promise<void> {
  session.value = await callServer<Session>("GET", "session").catch(() => visitor);
}

// Both reload, which keeps the link and drops all that the last token read.

export async function signIn(secret: string): Promise<void> {
  await callServer("POST", "session", { secret });
  location.reload();
}

export async function signOut(): Promise<void> {
  await callServer("DELETE", "session");
  location.reload();
}
