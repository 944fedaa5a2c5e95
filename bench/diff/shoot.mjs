// Takes the benchmark's screenshots. Usage: node shoot.mjs OUT_DIR
//   pairs/SCENE-ENCODING/EDIT.png   each scene before and after each edit
//   builds/{base,head}/*.png        two builds, of which one shot in 20 differs
import fs from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";
import { cards, edits, photo } from "./pages.mjs";

const scenes = [
  ["component", cards, { width: 300, height: 200 }],
  ["720p", cards, { width: 1280, height: 720 }],
  ["4k", cards, { width: 3840, height: 2160 }],
  ["page", cards, { width: 1280, height: 8000 }],
  ["longest", cards, { width: 1280, height: 20_000 }],
  ["photo", photo, { width: 1920, height: 1080 }],
];
const encodings = { fast: true, small: false };
const buildShots = 2000;
const changedEvery = 20;
// Seven and twenty have no common factor, so the changed shots have these sizes in the same proportion.
const buildSizes = [[300, 200], [300, 200], [600, 400], [600, 400], [375, 667], [375, 667], [1280, 720]];

const browser = await chromium.launch({ executablePath: process.env.ONIONSKIN_BROWSER });

async function open(viewport) {
  const page = await browser.newPage({ viewport });
  const session = await page.context().newCDPSession(page);
  const clip = { x: 0, y: 0, ...viewport, scale: 1 };
  const shoot = async (name, edit, optimizeForSpeed) => {
    await page.evaluate((css) => (document.querySelector("#edit").textContent = css), edits[edit]);
    const { data } = await session.send("Page.captureScreenshot", { optimizeForSpeed, clip });
    const file = path.join(process.argv[2], `${name}.png`);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, Buffer.from(data, "base64"));
    return file;
  };
  return { page, shoot };
}

for (const [scene, html, viewport] of scenes) {
  const { page, shoot } = await open(viewport);
  await page.setContent(html(viewport));
  for (const edit of Object.keys(edits)) {
    for (const [encoding, fast] of Object.entries(encodings)) await shoot(`pairs/${scene}-${encoding}/${edit}`, edit, fast);
  }
  await page.close();
}

// Every changed shot is a page of its own. An unchanged one copies the latest of its size, since no
// tool shares work between names.
const changes = Object.keys(edits).slice(1);
const tabs = await Promise.all(buildSizes.map(([width, height]) => open({ width, height })));
const latest = [];
for (let i = 0; i < buildShots; i++) {
  const size = i % tabs.length;
  const { page, shoot } = tabs[size];
  const changed = i % changedEvery === 0;
  const copy = (side) => fs.copyFileSync(latest[size], path.join(process.argv[2], `builds/${side}/${i}.png`));
  if (changed || !latest[size]) {
    await page.setContent(cards(page.viewportSize(), i));
    latest[size] = await shoot(`builds/base/${i}`, "base", true);
  } else copy("base");
  if (changed) await shoot(`builds/head/${i}`, changes[i % changes.length], true);
  else copy("head");
}
await browser.close();
