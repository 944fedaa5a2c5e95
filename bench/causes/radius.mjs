// Counts the groups that a reviewer faces when the theme's radius goes from 6 to 12 in the 200-story Storybook.
// Usage: node radius.mjs WORK_DIR STORYBOOK_DIR
import fs from "node:fs";
import path from "node:path";
import { compareFolders } from "./cli.mjs";

const maxGroups = 5;
const [work, before] = process.argv.slice(2);
const after = path.join(work, "after");
fs.rmSync(work, { recursive: true, force: true });
fs.cpSync(before, after, { recursive: true, dereference: true });

// The theme is one literal in the built scripts, so editing it there saves a build.
const token = "shape:{borderRadius:6}";
const scripts = fs.readdirSync(path.join(after, "assets")).filter((file) => file.endsWith(".js")).map((file) => path.join(after, "assets", file));
const themes = scripts.filter((file) => fs.readFileSync(file, "utf8").includes(token));
if (themes.length !== 1) throw new Error(`${themes.length} scripts in ${before} hold ${token}, and one should`);
fs.writeFileSync(themes[0], fs.readFileSync(themes[0], "utf8").replace(token, "shape:{borderRadius:12}"));

const result = compareFolders(work, "radius", { before, after });
fs.writeFileSync(path.join(work, "compare.json"), JSON.stringify(result, null, 1));
const groups = result.groups ?? [];
const changed = result.shots.filter((shot) => shot.status === "changed");
const outside = changed.filter((shot) => !groups.some((group) => group.keys.includes(shot.key)));
console.log(`Theme radius 6 → 12: ${changed.length} changed shots, ${groups.length} groups (target: at most ${maxGroups}), ${outside.length} shots in no group`);
for (const { title, keys } of groups) console.log(`${String(keys.length).padStart(5)}  ${title}`);
for (const { key, causes, unexplained } of outside) console.log(`  In no group: ${key}${unexplained ? " (unexplained)" : ""} ${JSON.stringify(causes ?? [])}`);
if (groups.length === 0 || groups.length > maxGroups) process.exitCode = 1;
