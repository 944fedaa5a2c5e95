// Indexes and builds, fetched here and understood by the engine.
import { engine } from "./engine/client";
import { captureCommand, host } from "./host";
import type { Index, RepoListing } from "./manifest";
import { messageOf, type Problem, ProblemError } from "./problem";
import { mayWrite, session } from "./server/session";
import { findObject, readObject } from "./store";

const rebuild = "indexer --store STORE";

const unreadableIndex = {
  title: "The index cannot be read",
  advice: "Rebuild it. If a newer Onionskin wrote it, publish that version's viewer.",
  command: rebuild,
};

export async function loadIndex(): Promise<Index> {
  const data = await readObject(["index.json"], {
    title: "This store has no index yet",
    advice: "A static host cannot list its files, so the viewer needs an index. Build one, then reload.",
    command: rebuild,
  });
  return explained(engine.call("index", {}, data), unreadableIndex);
}

export async function loadRepoIndex(repo: string): Promise<ArrayBuffer> {
  return readObject([await engine.call("repoKey", { repo })], noRepo(repo));
}

export async function loadRepo(repo: string): Promise<RepoListing> {
  return explained(engine.call("repo", {}, await loadRepoIndex(repo)), unreadableIndex);
}

const underway = new Map<string, Promise<ArrayBuffer | undefined>>();

/** The two sides of a comparison ask at once, and a browser would send the second request only after the first. */
async function findIndex(key: string): Promise<ArrayBuffer | undefined> {
  const request = underway.get(key) ?? findObject(key).finally(() => underway.delete(key));
  underway.set(key, request);
  // The engine takes the buffer that it is given.
  return (await request)?.slice(0);
}

/** Fetches the manifest of the build that a ref stands for, in this repo unless the ref names another. */
export async function loadBuild(repo: string, project: string, ref: string): Promise<ArrayBuffer> {
  const noBuild = { title: `No build matches “${ref}”`, advice: "It may have been deleted, or not be indexed yet. Pick another build." };
  let reason: string | undefined;
  for (const reading of await engine.call("readings", { repo, ref })) {
    const index = await findIndex(reading.indexKey);
    if (!index) continue;
    const found = await explained(engine.call("resolve", { ref: reading.ref, project }, index), { ...noBuild, advice: "Pick a build from the list." });
    reason = found.noBuild;
    if (!found.key) continue;
    return readObject([found.key], {
      title: `The build “${ref}” has been deleted`,
      advice: "The index still lists it. Pick another build, or rebuild the index.",
      command: rebuild,
    });
  }
  throw new ProblemError(reason ? { ...noBuild, detail: reason } : noRepo(repo));
}

function noRepo(repo: string): Problem {
  const title = `No builds of “${repo}” were found`;
  if (!mayWrite(repo) && session.value.name) return { title, advice: `Your token is for ${session.value.project}. Check the name in the link, or sign in with another token.` };
  if (host === "server") return { title, advice: "Check the name in the link, or upload a build.", command: captureCommand("storybook-static") };
  return { title, advice: "Check the name in the link. If the repo does have builds, rebuild the index.", command: rebuild };
}

/** Puts advice to an error from the engine. */
export function explained<T>(answer: Promise<T>, problem: Problem): Promise<T> {
  return answer.catch((error: unknown) => {
    throw error instanceof ProblemError ? error : new ProblemError({ ...problem, detail: messageOf(error) });
  });
}
