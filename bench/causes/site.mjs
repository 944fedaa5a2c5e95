// Writes the two sites that are captured: the same bundles, and a page for each edit.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { build } from "esbuild";
import { PNG } from "pngjs";
import { random } from "./random.mjs";

export const libraries = ["mui", "bootstrap", "shoelace"];
const here = import.meta.dirname;
const storybooks = path.join(here, "../../testdata/storybooks");
// These change with time or load more, which the probe does not wait for.
const restless = ["Fetch", "Images", "Lazy", "LazyLoad", "Loading", "RafCounter", "Resize", "Spinner"];

function picture(seed, height = 120) {
  const r = random(seed);
  const [colours, band] = [[r.channels(), r.channels(), r.channels()], r.int(12, 60)];
  const image = new PNG({ width: 240, height });
  for (let i = 0; i < 240 * height; i++) image.data.set([...colours[Math.floor(((i % 240) + i / 240) / band) % 3], 255], i * 4);
  return PNG.sync.write(image);
}

export function html(library, page) {
  const data = page ? `<script id="page" type="application/json">${JSON.stringify(page)}</script>` : "";
  return `<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="${library}.css">
<body><div id="root" style="padding: 16px"></div>${data}<script src="${library}.js"></script>`;
}

/** Writes what every page shares into work/shared. */
export async function bundle(work) {
  const [sources, shared] = [path.join(work, "storybook-sources"), path.join(work, "shared")];
  fs.mkdirSync(sources, { recursive: true });
  execFileSync(process.execPath, [path.join(storybooks, "bench/make-storybook.mjs")], { cwd: sources });
  const files = fs.readdirSync(path.join(sources, "src/components")).filter((file) => file.endsWith(".jsx") && !restless.includes(path.parse(file).name));
  fs.writeFileSync(path.join(sources, "all.js"), files.map((file) => `export * from "./src/components/${file}";\n`).join(""));
  await build({
    entryPoints: libraries.map((library) => path.join(here, `page/${library}.jsx`)),
    outdir: shared,
    bundle: true,
    minify: true,
    jsx: "automatic",
    jsxDev: true,
    jsxImportSource: "editable",
    alias: { "editable/jsx-dev-runtime": path.join(here, "page/jsx-dev-runtime.js"), "storybook-components": path.join(sources, "all.js") },
    nodePaths: [path.join(storybooks, "node_modules")],
    loader: { ".woff": "file", ".woff2": "file", ".png": "file" },
  });
  fs.mkdirSync(path.join(shared, "pictures"));
  for (const slot of [0, 1, 2]) fs.writeFileSync(path.join(shared, `pictures/${slot}.png`), picture(slot));
}

export function writeSide(work, side, trials) {
  const [folder, pending] = [path.join(work, side), side === "before"];
  fs.cpSync(path.join(work, "shared"), folder, { recursive: true });
  for (const { id, library, scene, edit } of trials) {
    fs.writeFileSync(path.join(folder, `${id}.html`), html(library, [scene, { ...edit, pending }]));
    if (edit.file) fs.writeFileSync(path.join(folder, edit.file), pending ? picture(edit.slot) : picture(JSON.stringify(edit), edit.height));
  }
  return folder;
}
