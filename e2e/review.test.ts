import { beforeAll, expect, test } from "vitest";
import { changedPixels, open, openShot, painted, shotNames } from "./browser";
import { blobName, blue, marked, picture, red, repo, Store } from "./fixture";
import { view } from "./programs";

const same = picture(64, 48, [8, 8, 8, 8, blue]);
const awkward = `<img src=x onerror="alert(1)"> a|b #1 100% +日本語&r=x`;
let home: string;
let link: string;

beforeAll(async () => {
  const store = new Store();
  const card = (colour: number[]) => picture(320, 200, [40, 40, 30, 20, colour]);
  const tall = (colour: number[]) => picture(640, 40_000, [100, 39_950, 40, 10, colour]);
  const variants = (png: Buffer) => ["320x200", "640x400"].map((viewport) => ({ id: "card", key: `card@${viewport}`, viewport, png }));
  store.build("before", [
    ...variants(card(red)),
    { id: "gone", png: picture(20, 20) },
    { id: "same", png: same },
    { id: "speck", png: picture(30, 30) },
    { id: "broken", png: card(red) },
  ], { environment: { browser: "140" }, branch: "main" });
  store.build("after", [
    ...variants(card(blue)),
    { id: awkward, png: picture(21, 21) },
    { id: "same", png: same },
    { id: "speck", png: picture(30, 30, [5, 5, 1, 1, red]) },
    { id: "broken", status: "failed", error: "expected 1 to be 2" },
  ], { environment: { browser: "141" }, commit: "0123456789abcdef0123456789abcdef01234567", commitUrl: "javascript:alert(1)" });
  store.build("tall-1", [{ id: "page", png: tall(red) }], { repo: "acme/docs" });
  store.build("tall-2", [{ id: "page", png: tall(blue) }], { repo: "acme/docs" });
  const many = Array.from({ length: 10_000 }, (_, n) => ({ id: `shot-${String(n).padStart(5, "0")}`, png: same }));
  store.build("many", many, { repo: "acme/big" });
  link = await view(["--store", store.folder, "--repo", repo, "before", "after"]);
  home = new URL("/", link).href;
});

test("lists every shot under its status, and fetches no unchanged image", async () => {
  const { page, requests } = await open(link);
  await expect.poll(() => shotNames(page)).toEqual([
    "broken, failed", "card, 320×200, changed", "card, 640×400, changed", `${awkward}, added`, "gone, removed", "same, unchanged", "speck, unchanged",
  ]);
  expect(await page.getByRole("alert").textContent()).toContain("expected 1 to be 2");
  expect(await page.getByRole("note").textContent()).toContain("browser 140 → 141");
  expect(requests.filter((url) => url.includes(blobName(same)))).toEqual([]);
  expect(await page.locator("a[href^='javascript']").count()).toBe(0);
});

test("shows a change side by side, as an overlay and as an onion skin", async () => {
  const { page } = await open(`${link}&id=card`);
  expect(await changedPixels(page)).toBe(600);
  await expect.poll(() => painted(page, red)).toEqual([600, 0]);
  expect(await painted(page, blue)).toEqual([0, 600]);

  await page.keyboard.press("d");
  await expect.poll(() => painted(page, marked)).toEqual([600]);
  await page.reload();
  await expect.poll(() => painted(page, marked)).toEqual([600]);

  await page.getByRole("button", { name: "Onion skin" }).click();
  await page.getByRole("slider").fill("0");
  await expect.poll(() => painted(page, red)).toEqual([600]);
  await page.getByRole("slider").fill("1");
  await expect.poll(() => painted(page, blue)).toEqual([600]);
});

test("zooms both panes together, with crisp pixels", async () => {
  const { page } = await open(`${link}&id=card`);
  await changedPixels(page);
  await page.keyboard.press("j");
  await expect.poll(() => painted(page, red)).toEqual([4 * 600, 0]);
  expect(await painted(page, blue)).toEqual([0, 4 * 600]);
});

test("opens a 40,000 px page at its change", async () => {
  const { page } = await open(`${home}?r=acme/docs&a=tall-1&b=tall-2&mode=overlay`);
  expect(await changedPixels(page)).toBe(400);
  await expect.poll(() => painted(page, marked)).toEqual([400]);
});

test("keeps every shot and variant in the link, and Back returns", async () => {
  const { page } = await open(`${link}&type=deleted`);
  expect(await openShot(page)).toBe("gone");
  await page.getByRole("option", { name: awkward }).click();
  await page.reload();
  expect(await openShot(page)).toBe(awkward);
  expect(new URL(page.url()).searchParams.get("type")).toBe("added");

  await expect.poll(() => shotNames(page)).toContain("speck, unchanged");
  await page.keyboard.press("ArrowUp");
  await page.reload();
  await page.getByRole("option", { selected: true, name: "card, 640×400, changed", exact: true }).waitFor();
  await page.goBack();
  await expect.poll(() => openShot(page)).toBe("gone");
});

test("filters by text and by status", async () => {
  const { page } = await open(link);
  await page.getByRole("button", { name: "2 unchanged" }).click();
  await expect.poll(() => shotNames(page)).toEqual(["same, unchanged", "speck, unchanged"]);
  await page.keyboard.press("/");
  await page.keyboard.type("spe");
  await expect.poll(() => shotNames(page)).toEqual(["speck, unchanged"]);
  expect(await page.getByTestId("finding").textContent()).toBe("1 changed pixel, within the allowance");
});

test("picks a repo and two builds, then swaps and changes them", async () => {
  const { page } = await open(home);
  await page.getByRole("link", { name: repo }).click();
  await page.getByRole("link", { name: "Compare before with after" }).click();
  await expect.poll(() => shotNames(page)).toContain("gone, removed");
  await page.getByRole("button", { name: "Swap base and head" }).click();
  await expect.poll(() => shotNames(page)).toContain("gone, added");

  await page.getByRole("button", { name: /^Base/ }).click();
  await page.getByRole("dialog").getByRole("searchbox").fill("main");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "No visual changes" }).waitFor();
});

test("suggests the default branch as the base, and no filtered build", async () => {
  const store = new Store();
  const build = (label: string, fields: object) => store.build(label, [{ id: "same", png: same }], { defaultBranch: "main", ...fields });
  build("old", { branch: "main" });
  const release = build("release", { branch: "main" });
  build("partial", { branch: "main", filtered: true });
  build("edited", { branch: "main", dirty: true });
  build("first-try", { branch: "fix" });
  build("second-try", { branch: "fix" });
  for (const label of ["whole", "part", "last"]) build(label, { repo: "no-git", defaultBranch: undefined, filtered: label === "part" });
  const url = await view(["--store", store.folder]);
  for (const [query, pair] of [[`r=${repo}`, "release with second-try"], [`r=${repo}&b=${release}`, "old with release"], ["r=no-git", "whole with last"]]) {
    const { page } = await open(`${url}?${query}`);
    expect(await page.getByRole("link", { name: /^Compare / }).textContent()).toBe(`Compare ${pair}`);
  }
});

test("says that a shot's size is its viewport's", async () => {
  const { page } = await open(`${link}&id=card`);
  expect(await page.getByTestId("finding").textContent()).toContain("Viewport 320×200");
});

test("compares builds of two repos", async () => {
  const { page } = await open(`${home}?r=acme/docs&a=acme/web@main&b=tall-1&show=removed`);
  await expect.poll(() => shotNames(page)).toContain("gone, removed");
  await expect.poll(() => painted(page, red)).toEqual([600]);
});

test("draws only the rows in view of 10,000 shots", async () => {
  const { page } = await open(`${home}?r=acme/big&a=many&b=many`);
  await page.getByRole("listbox", { name: "Shots" }).press("End");
  await expect.poll(() => shotNames(page)).toContain("shot-09999, unchanged");
  expect((await shotNames(page)).length).toBeLessThan(50);
});

test("fits a phone, where the list opens over the shot", async () => {
  const { page } = await open(`${link}&id=card`, { viewport: { width: 375, height: 700 } });
  await changedPixels(page);
  expect(await page.getByRole("listbox").isVisible()).toBe(false);
  await page.getByRole("button", { name: "2 of 7" }).click();
  await page.getByRole("option", { name: "gone" }).click();
  expect(await openShot(page)).toBe("gone");
  expect(await page.evaluate(() => document.querySelector("#app")!.scrollWidth)).toBe(375);
});

test("follows the system's theme until the other is chosen", async () => {
  const { page } = await open(home, { colorScheme: "dark" });
  const theme = () => page.locator("html").getAttribute("data-theme");
  await expect.poll(theme).toBe("dark");
  await page.getByRole("button", { name: "Switch theme" }).click();
  await page.reload();
  await expect.poll(theme).toBe("light");
});
