// Measures how often a changed shot's first cause is the edit that was made, over random single edits.
// Usage: node edits.mjs WORK_DIR [SEED] [EDITS_PER_KIND]
import fs from "node:fs";
import path from "node:path";
import { compareFolders } from "./cli.mjs";
import { kinds } from "./draw.mjs";
import { match, nameOf } from "./judge.mjs";
import { bundle, libraries, writeSide } from "./site.mjs";
import { drawTrials } from "./trials.mjs";

const [targetRate, fewestEdits] = [0.9, 60];
const [folder, seed = "1", perKind = "16"] = process.argv.slice(2);
const work = path.resolve(folder);
fs.rmSync(work, { recursive: true, force: true });
await bundle(work);
const { trials, redrawn } = await drawTrials(work, seed, Number(perKind));
const result = compareFolders(work, "edits", { before: writeSide(work, "before", trials), after: writeSide(work, "after", trials) });
fs.writeFileSync(path.join(work, "compare.json"), JSON.stringify(result, null, 1));
fs.writeFileSync(path.join(work, "trials.json"), JSON.stringify(trials));

const judged = trials.flatMap((trial) => {
  const shot = result.shots.find(({ key }) => key.includes(`/${trial.id}.html`));
  if (!shot) throw new Error(`the comparison has no shot of ${trial.id}`);
  const causes = shot.causes ?? [];
  return shot.status === "unchanged" ? [] : [{ ...trial, causes, unexplained: shot.unexplained, hit: match(causes[0], trial.truths) }];
});

const count = (list, test) => list.filter(test).length;
const rate = (list) => count(list, ({ hit }) => hit) / list.length;
function row(name, list) {
  const cells = [list.length, count(list, ({ hit }) => hit), `${(100 * rate(list)).toFixed(1)}%`, count(list, ({ causes }) => causes.length === 1), count(list, ({ unexplained }) => unexplained)];
  console.log(name.padEnd(10) + cells.map((cell) => String(cell).padStart(13)).join(""));
}

for (const { id, library, scene, edit, truths, causes, unexplained } of judged.filter(({ hit }) => !hit)) {
  console.log(`Miss: ${id}.html, ${library} ${scene}${unexplained ? ", unexplained" : ""}\n  edit      ${JSON.stringify(edit)}`);
  const expected = new Set(truths.map(({ element, property, to }) => `${nameOf(element)}: ${property}${to === undefined ? "" : ` → ${to}`}`));
  for (const line of [...expected].slice(0, 3)) console.log(`  expected  ${line}`);
  for (const cause of causes.slice(0, 4)) console.log(`  reported  ${JSON.stringify(cause)}`);
}
console.log(`\nSeed ${seed}: ${judged.length} edits. ${trials.length - judged.length} more compare as unchanged and are left out, and ${redrawn} without effect were drawn again.`);
console.log(" ".repeat(10) + ["edits", "right", "rate", "one cause", "unexplained"].map((title) => title.padStart(13)).join(""));
for (const kind of Object.keys(kinds)) row(kind, judged.filter(({ edit }) => edit.kind === kind));
for (const name of libraries) row(name, judged.filter(({ library }) => library === name));
row("all", judged);
console.log(`${count(judged, ({ hit }) => hit?.heir)} true causes name an element that inherits the value, and not the edited one.`);
console.log(`To look: build/bin/onionskin view before after --store ${path.join(work, "store")} --repo edits`);
if (judged.length < fewestEdits || rate(judged) < targetRate) {
  console.error(`The target is ${100 * targetRate}% of at least ${fewestEdits} edits.`);
  process.exitCode = 1;
}
