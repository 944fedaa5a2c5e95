import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { PNG } from "pngjs";
import { beforeAll, expect, test } from "vitest";
import { changedPixels, open, openShot, painted } from "./browser";
import { blobName, blue, marked, picture, red, repo, Store } from "./fixture";
import { view } from "./programs";

const card = (colour: number[]) => picture(320, 200, [145, 90, 30, 20, colour]);
const awkward = `../a|b <i> "日本語" #1`;
const damaged = picture(40, 40, [1, 1, 9, 9, blue]);
const gif = Buffer.from("R0lGODlhAQABAIAAAP8AAAAAACH5BAAAAAAALAAAAAABAAEAAAICRAEAOw==", "base64");
const motion = blobName(gif).replace(".png", ".gif");
let store: Store;
let home: string;

/** Rows of text, which no two are alike. */
function article(lines: number[]): Buffer {
  return picture(200, 20 * lines.length, ...lines.map((line, row): [number, number, number, number, number[]] => [10, 20 * row + 4, 20 + 8 * line, 12, [line * 10, 90, 90]]));
}

/** A pixel that is translucent, and so would not come back exactly from a canvas. */
function glass(rgba: number[]): Buffer {
  const png = new PNG({ width: 21, height: 21 });
  for (let at = 0; at < png.data.length; at += 4) png.data.set(rgba, at);
  return PNG.sync.write(png);
}

/** A black block on white, whose edge is a column of grey. */
const edged = (grey: number) => picture(60, 40, [0, 0, 30, 40, [0, 0, 0]], [30, 0, 1, 40, [grey, grey, grey]]);

beforeAll(async () => {
  store = new Store();
  const lines = Array.from({ length: 12 }, (_, line) => line);
  const rules = { threshold: 0.01, maxChanged: 2, ignore: [{ x: 200, y: 120, width: 100, height: 50 }] };
  const commit = (digit: string) => ({ commit: digit.repeat(40), commitUrl: `https://git.example/commit/${digit}` });
  store.build("before", [
    { id: "card", png: card(red), notes: [{ kind: "request", text: "404 /font.woff2" }] },
    { id: "article", png: article(lines) },
    { id: "faint", png: picture(100, 100, [10, 10, 10, 10, red]) },
    { id: "edge", png: edged(80) },
    { id: "glass", png: glass([201, 77, 13, 3]) },
    { id: "regions", png: picture(900, 3000) },
    { id: "masked", png: card(red) },
    { id: "film", png: card(red) },
    { id: "damaged", png: picture(40, 40) },
    { id: awkward, png: card(red) },
  ], commit("a"));
  store.build("after", [
    { id: "card", png: card(blue), notes: [{ kind: "dialog", text: "<b>alert</b>" }] },
    { id: "article", png: article([...lines.slice(0, 3), 20, 21, ...lines.slice(3, 9), ...lines.slice(10)]) },
    { id: "faint", png: picture(100, 100, [10, 10, 10, 10, blue], [50, 50, 20, 20, [245, 245, 245]]) },
    { id: "edge", png: edged(170) },
    { id: "glass", png: glass([10, 20, 250, 128]) },
    { id: "regions", png: picture(900, 3000, [20, 20, 10, 10, red], [800, 2900, 20, 10, blue]) },
    { id: "masked", png: card(blue), rules, masks: [{ x: 10, y: 30, width: 100, height: 40 }] },
    { id: "film", png: card(blue), motion },
    { id: "damaged", png: damaged },
    { id: awkward, png: card(blue) },
  ], { ...commit("b"), source: "storybook", liveUrl: "https://stories.example/ui/" });
  store.write(`acme--web/blobs/${motion}`, gif);
  home = new URL("/", await view(["--store", store.folder])).href;
});

async function openStage(id: string, more = "", options = {}): Promise<Page> {
  const { page } = await open(`${home}?r=${repo}&a=before&b=after&id=${encodeURIComponent(id)}${more}`, options);
  await changedPixels(page);
  return page;
}

const parameter = (page: Page, name: string) => new URL(page.url()).searchParams.get(name);
const colours = async (page: Page) => [await page.getByTestId("base-colour").textContent(), await page.getByTestId("head-colour").textContent()];

test("swipes with the pointer and the keyboard", async () => {
  const page = await openStage("card");
  await page.keyboard.press("w");
  await expect.poll(() => painted(page, red)).toEqual([300]);
  expect(await painted(page, blue)).toEqual([300]);

  const handle = (await page.locator(".divider").boundingBox())!;
  await page.mouse.move(handle.x + handle.width / 2, handle.y + 100);
  await page.mouse.down();
  await page.mouse.move(handle.x + 60, handle.y + 100);
  await page.mouse.up();
  await expect.poll(() => parameter(page, "mix")).not.toBeNull();
  await page.reload();
  await expect.poll(() => painted(page, red)).toEqual([600]);
  await page.keyboard.press("[");
  await expect.poll(() => painted(page, blue)).toEqual([600]);
});

test("blinks by itself, but only by hand where motion is to be reduced", async () => {
  for (const [reducedMotion, after] of [["no-preference", red], ["reduce", blue]] as const) {
    const page = await openStage("card", "", { reducedMotion });
    await page.clock.install({ time: 0 });
    await page.clock.pauseAt(3_600_000);
    await page.keyboard.press("b");
    await expect.poll(() => painted(page, blue)).toEqual([600]);
    await page.clock.runFor(700);
    expect(await painted(page, after)).toEqual([600]);
    await page.keyboard.press("[");
    await page.clock.runFor(700);
    expect(await painted(page, red)).toEqual([600]);
  }
});

test("reads both exact colours of a pixel", async () => {
  const translucent = await openStage("glass");
  await translucent.keyboard.press("i");
  await expect.poll(() => colours(translucent)).toEqual(["#c94d0d03", "#0a14fa80"]);

  const page = await openStage("card", "&pixel=145_90");
  await expect.poll(() => colours(page)).toEqual(["#c81e1e", "#1e1ec8"]);
  await page.keyboard.press("Shift+ArrowUp");
  await expect.poll(() => colours(page)).toEqual(["#ffffff", "#ffffff"]);
  expect([parameter(page, "id"), parameter(page, "pixel")]).toEqual(["card", "145_89"]);
  await page.locator(".pane canvas").last().hover();
  await expect.poll(() => colours(page)).toEqual(["#c81e1e", "#1e1ec8"]);
});

test("explores other rules without changing the status", async () => {
  const page = await openStage("faint", "&mode=overlay&outlines=off");
  await page.keyboard.press("e");
  await page.getByRole("slider", { name: "Threshold" }).fill("0.1");
  await expect.poll(() => painted(page, marked)).toEqual([100]);
  await page.reload();
  await expect.poll(() => page.getByTestId("explored").textContent()).toBe("100 pixels");
  await page.getByRole("slider", { name: "Threshold" }).fill("1");
  await expect.poll(() => page.getByTestId("explored").textContent()).toBe("0 pixels");
  expect(await changedPixels(page)).toBe(500);
  await page.getByRole("option", { name: "faint, changed" }).waitFor();
  await page.keyboard.press("e");
  await expect.poll(() => painted(page, marked)).toEqual([500]);
  expect(parameter(page, "threshold")).toBeNull();
});

test("counts anti-aliasing on request, and has other overlay colours", async () => {
  const page = await openStage("edge", "&mode=overlay&outlines=off");
  await expect.poll(() => painted(page, [0xff, 0xc8, 0x57])).toEqual([40]);
  await page.keyboard.press("e");
  await page.getByRole("checkbox", { name: "Count anti-aliasing" }).check();
  await expect.poll(() => painted(page, marked)).toEqual([40]);
  await page.keyboard.press("c");
  await page.reload();
  await expect.poll(() => painted(page, [0x00, 0x50, 0xe0])).toEqual([40]);
});

test("aligns rows around those inserted and removed", async () => {
  const page = await openStage("article", "&mode=overlay&outlines=off&pixel=12_110");
  await expect.poll(() => colours(page)).toEqual(["#325a5a", "#1e5a5a"]);
  await page.keyboard.press("a");
  await expect.poll(() => page.getByTestId("alignment").textContent()).toBe("40 px inserted · 20 px removed · 0 pixels changed besides");
  await expect.poll(() => colours(page)).toEqual(["#1e5a5a", "#1e5a5a"]);
  expect(await painted(page, marked)).toEqual([0]);
  await page.keyboard.press("s");
  await expect.poll(() => painted(page, [110, 90, 90])).toEqual([108 * 12, 108 * 12]);
});

test("jumps between regions, and keeps the place in the link of that shot only", async () => {
  const page = await openStage("regions");
  await page.keyboard.press("k");
  await expect.poll(() => painted(page, blue)).toEqual([0, 4 * 200]);
  await expect.poll(() => parameter(page, "at")).not.toBeNull();
  await page.reload();
  await expect.poll(() => painted(page, blue)).toEqual([0, 4 * 200]);
  await page.keyboard.press("j");
  await expect.poll(() => painted(page, red)).toEqual([0, 4 * 100]);

  await page.getByRole("option", { name: "card" }).click();
  expect([await openShot(page), parameter(page, "at")]).toEqual(["card", null]);
});

test("scrolls a tall page from its minimap", async () => {
  const page = await openStage("regions", "&mode=onion&mix=1");
  await expect.poll(() => painted(page, red)).toEqual([100]);
  const map = (await page.locator(".minimap canvas").boundingBox())!;
  await page.mouse.click(map.x + 5, map.y + map.height - 2);
  await expect.poll(() => painted(page, blue)).toEqual([200]);
  expect(await page.locator(".minimap i").count()).toBe(2);
});

test.each([1, 2])("shows and finds the last of 400 bands at scale %i", async (scale) => {
  const [width, band] = [400 * scale, 100 * scale];
  const colourOf = (n: number) => [n % 200, 100 + 100 * Math.floor(n / 200), 60];
  const bands = (last: number[]) => picture(width, 400 * band, ...Array.from({ length: 400 }, (_, n): [number, number, number, number, number[]] => [0, n * band, width, band, n < 399 ? colourOf(n) : last]));
  const tall = new Store();
  tall.build("before", [{ id: "page", png: bands(red) }]);
  tall.build("after", [{ id: "page", png: bands(blue) }]);
  const link = await view(["--store", tall.folder, "--repo", repo, "before", "after"]);

  const { page } = await open(`${link}&outlines=off`, { viewport: { width: 2200, height: 900 } });
  expect(await changedPixels(page)).toBe(width * band);
  await expect.poll(() => painted(page, blue)).toEqual([0, width * band]);
  await expect.poll(() => painted(page, red)).toEqual([width * band, 0]);
  await page.keyboard.press("d");
  await expect.poll(() => painted(page, marked)).toEqual([width * band]);

  // This band lies across two of the bitmaps that the page is cut into.
  await page.goto(`${link}&id=page&at=0_${204.5 * band}_1`);
  await expect.poll(() => painted(page, colourOf(204))).toEqual([width * band, width * band]);
  await page.keyboard.press("i");
  await page.locator(".pane canvas").first().hover();
  await expect.poll(() => colours(page)).toEqual(["#04c83c", "#04c83c"]);
});

test("shows a very large picture at full size once it is looked at closely", async () => {
  const large = new Store();
  large.build("before", [{ id: "page", png: picture(1000, 20_000) }]);
  large.build("after", [{ id: "page", png: picture(1000, 20_000, [501, 15_001, 3, 1, red]) }]);
  const { page } = await open(`${await view(["--store", large.folder, "--repo", repo, "before", "after"])}&id=page&at=501_15001_4&outlines=off`);
  await expect.poll(() => painted(page, red)).toEqual([0, 3 * 16]);
  await page.keyboard.press("d");
  await expect.poll(() => painted(page, marked)).toEqual([3 * 16]);
});

test("marks masked and ignored areas until outlines are turned off", async () => {
  const page = await openStage("masked");
  const white = 320 * 200 - 600;
  const [base, head] = await painted(page, [255, 255, 255]);
  expect(base).toBeLessThan(white - 4500);
  expect(head).toBeLessThan(base - 3500);
  await page.keyboard.press("h");
  await expect.poll(() => painted(page, [255, 255, 255])).toEqual([white, white]);
});

test("lists both builds' notes as text", async () => {
  const page = await openStage("card");
  await page.getByText("2 notes from the capture").click();
  expect(await page.locator(".notes li").allTextContents()).toEqual(["dialog<b>alert</b>", "request, in the base404 /font.woff2"]);
});

test("plays a recording, unless motion is to be reduced", async () => {
  const page = await openStage("film", "", { reducedMotion: "reduce" });
  await page.keyboard.press("v");
  const film = page.getByRole("img", { name: "Head in motion" });
  await page.getByText("No motion was recorded").waitFor();
  expect(await film.count()).toBe(0);
  await page.keyboard.press("p");
  await expect.poll(() => film.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(1);
});

test("links to the live story and the commits", async () => {
  const page = await openStage(awkward);
  await page.keyboard.press("l");
  const links = await page.getByRole("group", { name: "Links and downloads" }).getByRole("link").evaluateAll((all: HTMLAnchorElement[]) => all.map(({ href }) => href));
  expect(links.slice(1)).toEqual(["https://git.example/commit/b", "https://git.example/commit/a"]);
  const live = new URL(links[0]);
  expect([live.origin + live.pathname, live.searchParams.get("path")]).toEqual(["https://stories.example/ui/", `/story/${awkward}`]);
});

test("links to a live page, but not on the viewer's own origin", async () => {
  const id = "/a b/#1?.html";
  store.build("own", [{ id, png: card(red) }], { repo: "acme/site", source: "site", liveUrl: home });
  store.build("other", [{ id, png: card(blue) }], { repo: "acme/site", source: "site", liveUrl: "https://site.example/v2/" });
  const { page } = await open(`${home}?r=acme/site&a=own&b=other`);
  await page.getByRole("button", { name: "Links and downloads" }).click();
  expect(await page.getByRole("link", { name: /^Live/ }).getAttribute("href")).toBe("https://site.example/v2/a%20b/%231%3F.html");
});

test("downloads either image and the diff under safe names", async () => {
  const page = await openStage(awkward);
  const download = async (part: string) => {
    await page.keyboard.press("l");
    const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: `Download the ${part}` }).press("Enter")]);
    expect(file.suggestedFilename()).toBe(`a-b-i-日本語-1-${part}.png`);
    return readFileSync(await file.path());
  };
  expect(await download("base")).toEqual(card(red));
  expect(await download("head")).toEqual(card(blue));
  const { width, height, data } = PNG.sync.read(await download("diff"));
  const coloured = data.filter((value, at) => at % 4 === 0 && value !== data[at + 2]);
  expect([width, height, coloured.length]).toEqual([320, 200, 600]);
});

test("names a damaged image, and shows it once it is mended", async () => {
  const key = `acme--web/blobs/${blobName(damaged)}`;
  const { page } = await open(home);
  // Routing turns the browser's cache off.
  await page.route(`**/${key}`, (route) => route.continue());
  store.write(key, damaged.subarray(0, 50));
  await page.goto(`${home}?r=${repo}&a=before&b=after&id=damaged`);
  expect(await page.getByRole("alert").textContent()).toContain(`the head image ${blobName(damaged)}`);
  store.write(key, damaged);
  await page.getByRole("button", { name: "Try again" }).click();
  await expect.poll(() => painted(page, blue)).toEqual([0, 81]);
});

test("ignores values in a link that make no sense", async () => {
  const page = await openStage("card", "&mode=sideways&mix=7&threshold=NaN&at=1_2&pixel=x_y&colours=red");
  expect(await painted(page, red)).toEqual([600, 0]);
  expect(await page.getByTestId("explored").count()).toBe(0);
});

test("keeps every control within a phone's width", async () => {
  const page = await openStage("film", "&mode=swipe&threshold=0.1&align=on&pixel=1_1", { viewport: { width: 360, height: 700 } });
  await page.getByTestId("alignment").waitFor();
  const outside = await page.locator(".shot :is(button, input, .inspector)").evaluateAll((all) => all.filter((control) => control.getBoundingClientRect().right > innerWidth).map(({ outerHTML }) => outerHTML));
  expect(outside).toEqual([]);
});

test("zooms towards the change from the keyboard, and pans", async () => {
  const page = await openStage("regions", "&mode=onion&mix=1");
  for (let presses = 0; presses < 4; presses++) await page.keyboard.press("+");
  await expect.poll(() => painted(page, red)).toEqual([16 * 100]);
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press("Shift+ArrowRight");
  await expect.poll(() => painted(page, red)).toEqual([0]);
});
