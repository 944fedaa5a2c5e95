// Fetches the records of a pair's elements. Without them the pair is still compared, but not explained.
import { findObject } from "../store";
import type { Entry } from "./protocol";

export function fetchRecords({ recordKeys = [] }: Entry): Promise<(ArrayBuffer | undefined)[]> {
  return Promise.all(recordKeys.map((key) => find(key).catch(() => undefined)));
}

async function find(key: string): Promise<ArrayBuffer | undefined> {
  return (await findObject(key)) ?? findObject(key.replace(/\/blobs\/(?=[^/]+$)/, "/trash/"));
}
