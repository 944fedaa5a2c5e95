// Runs the built program as a user would.
import { spawnSync } from "node:child_process";
import path from "node:path";

const program = path.join(import.meta.dirname, "../../build/bin/onionskin");

function run(args, highestCode) {
  const { status, stdout, stderr, error } = spawnSync(program, [...args, "--json"], { encoding: "utf8", maxBuffer: 2 ** 28 });
  if (error || status === null || status > highestCode) throw new Error(`onionskin ${args.join(" ")}: ${error ?? stderr + stdout.slice(0, 2000)}`);
  return JSON.parse(stdout);
}

/** Captures two folders as the builds "before" and "after" of a repo, and compares them. */
export function compareFolders(work, repo, folders) {
  const where = ["--store", path.join(work, "store"), "--repo", repo];
  for (const [label, folder] of Object.entries(folders)) run(["capture", folder, "--label", label, "--offline", "--full", ...where], 0);
  return run(["compare", "before", "after", ...where], 1);
}
