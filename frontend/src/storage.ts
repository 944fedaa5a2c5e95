/** Touching localStorage throws where site data is blocked or full. What was to be kept then lasts for this page. */
export function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
