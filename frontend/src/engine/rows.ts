// Fetches row hashes. They only save time, so any that cannot be read or trusted are left out.
import { findObject } from "../store";
import type { Entry } from "./protocol";

export function fetchRowHashes({ rowKeys = [] }: Entry): Promise<(ArrayBuffer | undefined)[]> {
  // A page on plain HTTP has no crypto.subtle to check them with.
  return Promise.all((isSecureContext ? rowKeys : []).map((key) => readIntact(key).catch(() => undefined)));
}

/** A blob's key ends with the SHA-256 of its bytes. Damaged hashes could hide a changed row. */
async function readIntact(key: string): Promise<ArrayBuffer | undefined> {
  const data = await findObject(key);
  if (!data) return undefined;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", data));
  return key.endsWith(Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("")) ? data : undefined;
}
