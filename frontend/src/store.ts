// Reads the store, whose root is the folder that the page was served from.
import { messageOf, type Problem, ProblemError } from "./problem";

export function objectURL(key: string): string {
  return new URL(`./${key.split("/").map(encodeURIComponent).join("/")}`, location.href).href;
}

/** Reads an object, or nothing if it is missing. */
export async function findObject(key: string): Promise<ArrayBuffer | undefined> {
  // Indexes are rewritten in place, and a plain file host sends no cache headers to say so.
  const cache = key.endsWith("index.json") ? "no-cache" : "default";
  try {
    const response = await fetch(objectURL(key), { cache });
    if (response.ok) return await response.arrayBuffer();
    // A bucket that may not be listed answers 403 for a missing key.
    if (response.status === 404 || response.status === 403) return undefined;
    const text = response.headers.get("Content-Type")?.startsWith("text/plain") ? await response.text() : "";
    throw new Error(text.trim() || `status ${response.status}`);
  } catch (error) {
    throw new ProblemError({
      title: "The store could not be read",
      detail: `${key}: ${messageOf(error)}`,
      advice: "Check your connection and credentials, or that onionskin view is still running, then reload.",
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
