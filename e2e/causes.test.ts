import { EventEmitter, once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { open, openShot, painted } from "./browser";
import { buttonColour, buttons, captureButtons, markup } from "./buttons";
import { repo, type Store } from "./fixture";
import { run, shell, view } from "./programs";
import { publish } from "./published";

const rounder = "button: border-radius 6px → 12px";
const outlineColour = [0x0a, 0x6c, 0xff];
const target = (store: Store) => ["--store", store.folder, "--repo", repo];

async function compared(store: Store): Promise<{ id: string; verdict: string; group?: string }[]> {
  return JSON.parse(await run("onionskin", ["compare", "before", "after", "--json", ...target(store)], { code: 1 })).shots;
}

async function stored(store: Store): Promise<string[]> {
  return (await compared(store)).flatMap(({ id, verdict }) => (verdict ? `${id} ${verdict}` : []));
}

async function settled(url: string, options = {}): Promise<Page> {
  const { page } = await open(url, options);
  await page.locator("aside footer").getByText("5 shots", { exact: true }).waitFor();
  return page;
}

const listed = (page: Page) => page.getByRole("listbox", { name: "Shots" }).getByRole("option").locator("strong").allTextContents();
const groups = (page: Page) => page.getByRole("listbox", { name: "Groups" }).getByRole("option");
const causes = (page: Page) => page.getByRole("list", { name: "Causes" }).getByRole("button");

/** The left, top, right and bottom of a colour's pixels in each pane. */
function bounds(page: Page, colour: number[]): Promise<number[][]> {
  return page.locator(".pane canvas").evaluateAll(
    (canvases: HTMLCanvasElement[], [r, g, b]) =>
      canvases.map((canvas) => {
        const { data } = canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height);
        let box = [Infinity, Infinity, -Infinity, -Infinity];
        for (let i = 0; i < data.length; i += 4) {
          if (data[i] !== r || data[i + 1] !== g || data[i + 2] !== b) continue;
          const [x, y] = [(i / 4) % canvas.width, Math.floor(i / 4 / canvas.width)];
          box = [Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x), Math.max(box[3], y)];
        }
        return box;
      }),
    colour,
  );
}

/** For each pane, whether the outline runs just outside the button on all four sides. */
async function hugging(page: Page): Promise<boolean[]> {
  const [outlines, elements] = [await bounds(page, outlineColour), await bounds(page, buttonColour)];
  return outlines.map((outline, pane) => outline.map((edge, side) => (edge - elements[pane][side]) * (side < 2 ? -1 : 1)).every((gap) => gap >= 4 && gap <= 7));
}

test("lists a shot's causes as text, says what is unexplained, and finds shots by any cause", async () => {
  const page = await settled(`${await publish(await captureButtons())}${buttons}&id=/further.html`);
  await expect.poll(async () => (await causes(page).allTextContents()).toSorted()).toEqual([rounder, `h2: added “${markup}”`]);
  expect(await page.locator("main img").count()).toBe(0);
  expect(await page.locator(".doubt").count()).toBe(0);

  await page.getByRole("option", { name: "/unexplained.html" }).click();
  await page.getByRole("note").getByText("nothing explains some pixels").waitFor();
  await page.getByRole("searchbox").fill("nothing explains");
  await expect.poll(() => listed(page)).toEqual(["unexplained.html"]);
  await page.getByRole("searchbox").fill("onerror border-radius");
  await expect.poll(() => listed(page)).toEqual(["further.html"]);
});

test("outlines a cause's element on both sides, in every view, zoomed and aligned", async () => {
  const page = await settled(`${await publish(await captureButtons())}${buttons}&id=/further.html`, { reducedMotion: "reduce" });
  const cause = causes(page).filter({ hasText: "border-radius" });
  await cause.hover();
  await expect.poll(() => hugging(page)).toEqual([true, true]);
  const [base, head] = await bounds(page, outlineColour);
  expect(head[1] - base[1]).toBe(60);
  await page.mouse.move(0, 0);
  await expect.poll(() => painted(page, outlineColour)).toEqual([0, 0]);

  await cause.click();
  await page.mouse.move(0, 0);
  await page.getByRole("button", { name: "200%" }).waitFor();
  await expect.poll(() => hugging(page)).toEqual([true, true]);
  await page.keyboard.press("a");
  await expect.poll(async () => new Set((await bounds(page, outlineColour)).map(([, top]) => top)).size).toBe(1);
  expect(await hugging(page)).toEqual([true, true]);

  for (const [key, label] of [["b", /^(Base|Head) ·/], ["w", /^Base on the left/], ["o", /^Head over base/]] as const) {
    await page.keyboard.press(key);
    await page.getByRole("img", { name: label }).first().waitFor();
    await expect.poll(() => hugging(page), { message: key }).toEqual([true]);
  }
  // The overlay drains the button's colour.
  const onion = await bounds(page, outlineColour);
  await page.keyboard.press("d");
  await page.getByRole("img", { name: "Changed pixels over the head" }).waitFor();
  await expect.poll(() => bounds(page, outlineColour)).toEqual(onion);
});

test("one key judges a group as one step, without further changes or earlier verdicts", async () => {
  const store = await captureButtons();
  const page = await settled(`${await view([...target(store), "before", "after"])}&id=/b.html`);
  await page.getByRole("button", { name: "Accept 3 of the group" }).and(page.locator(":enabled")).waitFor();
  await page.keyboard.press("n");
  await expect.poll(() => openShot(page)).toBe("/c.html");
  await page.keyboard.press("q");
  await expect.poll(() => stored(store)).toEqual(["/a.html accepted", "/b.html rejected", "/c.html accepted"]);
  expect(await openShot(page)).toBe("/further.html");
  expect(await groups(page).first().locator(".spoken").textContent()).toBe(`${rounder}, in 3 shots · 2 accepted · 1 rejected`);
  await page.keyboard.press("u");
  await expect.poll(() => stored(store)).toEqual(["/b.html rejected"]);

  await page.getByRole("option", { name: "/unexplained.html" }).click();
  await page.getByText("In no group").waitFor();
  await page.keyboard.press("q");
  await page.getByRole("option", { name: "/a.html" }).click();
  await page.getByRole("button", { name: "Reject 2 of the group" }).waitFor();
  await page.keyboard.press("r");
  await expect.poll(() => stored(store)).toEqual(["/a.html rejected", "/b.html rejected", "/c.html rejected"]);
});

test("a static host opens a group's link, drafts its verdicts and goes on to the next group", async () => {
  const store = await captureButtons();
  const [first, , , further] = await compared(store);
  const page = await settled(`${await publish(store)}${buttons}&group=${first.group}`);
  expect(await listed(page)).toEqual(["a.html", "b.html", "c.html"]);
  await page.getByRole("button", { name: "Edits" }).first().click();
  expect(await page.getByRole("dialog").locator("dt, dd").allTextContents()).toEqual(["border-radius 6px → 12px", "button"]);
  await page.getByRole("button", { name: "Close" }).click();

  await page.getByRole("button", { name: "Accept 3 of the group" }).click();
  await expect.poll(() => listed(page)).toEqual(["further.html"]);
  expect(new URL(page.url()).searchParams.get("group")).toBe(further.group);
  await page.getByRole("button", { name: "Show all" }).click();
  await expect.poll(() => listed(page)).toHaveLength(5);
  await groups(page).first().click();
  await expect.poll(() => listed(page)).toEqual(["a.html", "b.html", "c.html"]);

  await page.getByRole("button", { name: "Save verdicts" }).click();
  await shell(await page.getByRole("dialog").locator("pre").innerText(), { ONIONSKIN_STORE: store.folder });
  expect(await stored(store)).toEqual(["/a.html accepted", "/b.html accepted", "/c.html accepted"]);
});

test("a shot that is still being compared is not judged with its group", async () => {
  const store = await captureButtons();
  const newest = readdirSync(store.path("acme--web/builds")).toSorted().at(-1);
  const build = JSON.parse(readFileSync(store.path(`acme--web/builds/${newest}`), "utf8"));
  const { image } = build.shots.find(({ id }: { id: string }) => id === "/c.html");
  const { page } = await open("about:blank");
  const gate = new EventEmitter();
  const released = once(gate, "open");
  await page.route(`**/${image}`, (route) => released.then(() => route.continue()));
  await page.goto(await view([...target(store), "before", "after"]));
  await page.getByText("the group may grow").waitFor();
  await page.getByRole("button", { name: "Accept 2 of the group" }).click();
  await expect.poll(() => stored(store)).toEqual(["/a.html accepted", "/b.html accepted"]);
  gate.emit("open");
  await page.getByRole("option", { name: `${rounder}, in 3 shots · 2 accepted` }).waitFor();
});

test("reads records from the trash", async () => {
  const store = await captureButtons();
  const url = await publish(store);
  mkdirSync(store.path("acme--web/trash"));
  for (const blob of readdirSync(store.path("acme--web/blobs"))) renameSync(store.path(`acme--web/blobs/${blob}`), store.path(`acme--web/trash/${blob}`));
  await (await settled(url + buttons)).getByRole("option", { name: `${rounder}, in 3 shots` }).waitFor();
});
