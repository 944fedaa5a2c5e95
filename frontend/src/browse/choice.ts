// Which two builds the picker has chosen, and how a link names them.
import type { BuildInfo, RepoListing } from "../manifest";

/** A repo, and one of its builds unless that is left to be suggested. */
export interface Choice {
  repo: string;
  id?: string | undefined;
}

/** The ref for a link whose own repo is home. */
export function refOf({ repo, id = "" }: Choice, home: string): string {
  return repo === home ? id : `${repo}@${id}`;
}

/** Undoes refOf. A repo's name can hold an "@", but an id cannot. */
export function choiceOf(ref: string | undefined = "", home: string): Choice {
  const at = ref.lastIndexOf("@");
  return { repo: at > 0 ? ref.slice(0, at) : home, id: ref.slice(at + 1) };
}

/** The default branch's newest standing build, else the last one before the head, unfiltered if possible. */
export function suggestedBase({ name, builds, standing }: RepoListing, head: BuildInfo | undefined): BuildInfo | undefined {
  const own = head?.repo === name ? head : undefined;
  const project = own ? builds.filter((build) => build.project === own.project) : builds;
  const earlier = project.slice(project.findIndex(({ id }) => id === own?.id) + 1);
  const onDefault = (build: BuildInfo) => build.branch === (own?.defaultBranch ?? build.defaultBranch) && !!build.branch && standing.includes(build.id);
  // A build of the default branch is held against its past, not its future.
  const candidates = own && onDefault(own) ? earlier : project;
  return candidates.find(onDefault) ?? earlier.find((build) => !build.filtered) ?? earlier[0] ?? own;
}
