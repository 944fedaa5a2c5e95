// A shot's filmstrip and stability, and a repo's flakiest shots.
import { rmSync } from "node:fs";
import type { Page, Route } from "playwright-core";
import { expect, test } from "vitest";
import { open } from "./browser";
import { picture, repo, Store } from "./fixture";
import { run, view } from "./programs";
import { publish } from "./published";
import { addPast, past, pastRepo } from "./shop";

function frames(page: Page): Promise<string[]> {
  return page.getByRole("region", { name: "Changes" }).locator(".frame .line").allTextContents();
}

const allFrames = ["Variedfffffff", "Environmentfffffff", "Failedddddddd", "Changedccccccc", "Oldestaaaaaaa"];

test("an open shot leads to its filmstrip, which opens any two frames, on a static host", async () => {
  const store = addPast(new Store());
  const { page } = await open(`${await publish(store)}?r=${pastRepo}&build=main&id=Price`);
  await page.getByRole("button", { name: "History and stability" }).waitFor();
  await page.keyboard.press("f");
  await expect.poll(() => frames(page)).toEqual(allFrames);
  expect(await page.locator(".frame-note").allTextContents()).toEqual(["browser 1 → 2", "<b>no root</b>"]);

  const [shot] = JSON.parse(await run("onionskin", ["history", "Price", "--json", "--repo", pastRepo, "--store", store.folder])).shots;
  expect(shot.changes.map(({ kind }: { kind: string }) => kind)).toEqual(["varied", "environment", "failed", "changed", "first"]);
  expect(await page.getByRole("region", { name: "Stability" }).locator(".badge").textContent()).toBe(shot.stability.verdict);

  await page.getByRole("checkbox", { name: "Pick aaaaaaa" }).check();
  await page.getByRole("checkbox", { name: "Pick ccccccc" }).check();
  await page.getByRole("link", { name: "Compare aaaaaaa with ccccccc" }).click();
  await expect.poll(() => page.getByTestId("explored").textContent()).toBe("2,400 pixels");
});

test("a flaky shot is listed, and a variation below the threshold can be seen", async () => {
  const { page } = await open(`${await view(["--store", addPast(new Store()).folder])}?r=${pastRepo}`);
  await page.getByRole("region", { name: "Flakiest shots" }).getByRole("link").first().click();
  const stability = page.getByRole("region", { name: "Stability" });
  await stability.getByText("recurring variation").waitFor();
  expect(await stability.locator(".observations li").allTextContents()).toEqual(["1", "2", "1"]);
  await stability.getByRole("link", { name: "Outcome 2" }).click();
  await expect.poll(() => page.getByTestId("explored").textContent()).toBe("100 pixels");
  await page.getByRole("region", { name: "Shot" }).getByText("Unchanged").waitFor();
});

test("frames show before the oldest build arrives, and a build that is gone is named", async () => {
  const store = addPast(new Store());
  const url = await publish(store);
  rmSync(store.path("acme--till/builds/build-2.json"));
  const { page } = await open(url);
  const held: Route[] = [];
  await page.route("**/builds/build-1.json", (request) => void held.push(request));
  await page.goto(`${url}${past}&through=gone`);
  await page.getByText("Reading build 8 of 8").waitFor();
  expect(await frames(page)).toEqual([...allFrames.slice(0, 3), "Oldestccccccc"]);
  await expect.poll(() => held.length).toBe(1);
  await held[0]?.continue();
  await expect.poll(() => frames(page)).toEqual(allFrames);
  await page.getByText("1 build could not be read").waitFor();
  await page.getByText("The link ends at build gone").waitFor();
});

test("only the window is read, until more is asked for", async () => {
  const store = new Store();
  for (const width of [10, 20, 30]) store.build("", [{ id: "a", png: picture(width, 10) }]);
  const url = await publish(store);
  const { page, requests } = await open(`${url}?r=${repo}&history=a&limit=2`);
  await page.getByText("Read 2 builds, and not the 1 before").waitFor();
  expect(requests.filter((request) => request.includes("/builds/"))).toHaveLength(2);
  await page.getByRole("button", { name: "Read 1 more" }).click();
  await expect.poll(async () => (await frames(page)).length).toBe(3);
  await page.goto(`${url}?r=${repo}&history=b`);
  await page.getByText("These builds have no such shot").waitFor();
});
