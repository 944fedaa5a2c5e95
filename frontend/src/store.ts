// Reads the store, whose root is the folder that the page was served from, unless a link names another.
import { host } from "./host";
import { messageOf, type Problem, ProblemError, refusal } from "./problem";
import { linkedStore } from "./route";
import { noticeRefusal } from "./server/session";

/** A viewer that can write has one store, whatever a link says. */
export const remoteStore = host === "static" ? linkedStore : null;

export function objectURL(key: string): string {
  const path = key.split("/").map(encodeURIComponent).join("/");
  return remoteStore ? `${remoteStore.replace(/\/$/, "")}/${path}` : new URL(`./${path}`, location.href).href;
}

/** Reads an object, or nothing if it is missing. */
export async function findObject(key: string): Promise<ArrayBuffer | undefined> {
  // Indexes and the tally are rewritten in place, and a plain file host sends no cache headers to say so.
  const cache = /(index|flaky)\.json$/.test(key) ? "no-cache" : "default";
  try {
    const response = await fetch(objectURL(key), { cache });
    noticeRefusal(response);
    if (response.ok) return await response.arrayBuffer();
    // A bucket that may not be listed answers 403 for a missing key.
    if (response.status === 404 || response.status === 403) return undefined;
    throw await refusal(response);
  } catch (error) {
    if (error instanceof TypeError && (await lacksCORS(key))) throw new ProblemError(missingCORS);
    throw new ProblemError({
      title: "The store could not be read",
      detail: `${key}: ${messageOf(error)}`,
      advice: `Check your connection and credentials, or that ${host === "server" ? "the server" : "onionskin view"} is still running, then reload.`,
    });
  }
}

/** Reads the first of the keys that exists, or throws the given problem if none does. */
export async function readObject(keys: string[], missing: Problem): Promise<ArrayBuffer> {
  for (const key of keys) {
    const data = await findObject(key);
    if (data) return data;
  }
  throw new ProblemError({ detail: `${keys[0]} is missing, or may not be read`, ...missing });
}

/** Adds a document to a folder, and returns it as it was stored. The body is text, since the desktop's webview cannot send a Blob. */
export async function addObject<T>(folder: string, document: object): Promise<T> {
  const response = await fetch(objectURL(folder), { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(document) });
  noticeRefusal(response);
  if (!response.ok) throw await refusal(response);
  return (await response.json()) as T;
}

const missingCORS: Problem = {
  title: "The store does not let this page read it",
  advice: "It is on another origin. Add this CORS rule to its bucket, then reload.",
  snippet: JSON.stringify([{ AllowedOrigins: [location.origin], AllowedMethods: ["GET", "HEAD"], AllowedHeaders: ["*"] }], null, 2),
};

/** A browser reports missing CORS just as it does a lost connection. A request that asks to read nothing tells them apart. */
function lacksCORS(key: string): Promise<boolean> {
  return fetch(objectURL(key), { method: "HEAD", mode: "no-cors", cache: "no-store" }).then(({ type }) => type === "opaque", () => false);
}
