// Draws edits until each kind has enough that the browser shows to have an effect.
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { kinds } from "./draw.mjs";
import { truths, watched } from "./judge.mjs";
import { random } from "./random.mjs";
import { html, libraries } from "./site.mjs";

const turns = ["mui", "bootstrap", "mui", "shoelace"];
const maxDraws = 200;

async function open(browser, shared, library) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.route("**/*", (route) => {
    const name = new URL(route.request().url()).pathname;
    if (name === "/") return route.fulfill({ contentType: "text/html", body: html(library) });
    return fs.existsSync(shared + name) ? route.fulfill({ path: shared + name }) : route.abort();
  });
  await page.goto("http://localhost/");
  await page.addScriptTag({ path: path.join(import.meta.dirname, "page/probe.js") });
  const { scenes, extras } = await page.evaluate(() => ({ scenes: window.stage.scenes, extras: window.stage.extras }));
  // One string crosses to Node much faster than many objects do.
  const probe = async (...args) => JSON.parse(await page.evaluate(async (args) => JSON.stringify(await window.probe(...args)), args));
  const shoot = async () => (await page.screenshot({ animations: "disabled" })).toString("base64");
  return { library, scenes, extras, probe, shoot };
}

async function draw(r, { library, scenes, extras, probe, shoot }, kind, id) {
  const scene = r.pick(kind === "image" ? scenes.filter((name) => name.startsWith("pictures-")) : scenes);
  const { elements, sites } = await probe(scene, {}, []);
  const shown = sites.filter(({ site }) => elements.some((element) => element.shown && element.marks.includes(site)));
  const drawn = kinds[kind](r, { id, kind, library, extras, elements, sites: shown });
  if (!drawn) return undefined;
  const edit = { kind, ...drawn };
  const before = await probe(scene, { ...edit, pending: true }, watched(edit));
  // A new picture is not written yet, and always shows.
  const pixels = kind === "image" ? undefined : await shoot();
  const after = await probe(scene, edit, watched(edit));
  // React renders nothing when a component refuses its new children.
  if (!after.elements.some((element) => element.marks.length)) return undefined;
  const right = truths(edit, before.elements, after.elements);
  const shows = right.some(({ element }) => element.shown) && (pixels === undefined || pixels !== (await shoot()));
  return shows ? { id, library, scene, edit, truths: right } : undefined;
}

export async function drawTrials(work, seed, perKind) {
  const browser = await chromium.launch({ executablePath: process.env.ONIONSKIN_BROWSER, args: ["--disable-partial-raster"] });
  try {
    const stages = {};
    for (const library of libraries) stages[library] = await open(browser, path.join(work, "shared"), library);
    const trials = [];
    let redrawn = 0;
    for (const kind of Object.keys(kinds))
      for (let i = 0; i < perKind; i++) {
        const id = `${kind}-${seed}-${i}`;
        const r = random(id);
        let trial;
        for (let draws = 0; !(trial = await draw(r, stages[turns[i % turns.length]], kind, id)); draws++, redrawn++)
          if (draws === maxDraws) throw new Error(`${id}: none of ${maxDraws} edits had an effect`);
        trials.push(trial);
      }
    return { trials, redrawn };
  } finally {
    await browser.close();
  }
}
