import type { Entry } from "../engine/protocol";
import type { BuildInfo } from "../manifest";
import { go } from "../route";
import { ActionButton } from "../ui/controls";
import { historyLink } from "./links";

/** Leads from an open shot to its history up to that build. */
export function HistoryButton({ builds: { base, head }, entry: { id, key, status } }: { builds: { base: BuildInfo; head: BuildInfo }; entry: Entry }) {
  // The head's branch may never have had a removed shot.
  const build = status === "removed" ? base : head;
  return <ActionButton action="history" icon="history" run={() => go(historyLink({ r: build.repo, id, key }, { project: build.project, through: build.id }))} />;
}
