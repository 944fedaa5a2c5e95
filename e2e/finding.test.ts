import { beforeAll, expect, test } from "vitest";
import { changedPixels, open, openShot, shotNames } from "./browser";
import { view } from "./programs";
import { publish } from "./published";
import { comparison, pullTitle, shop } from "./shop";

let home: string;

beforeAll(async () => {
  home = await view(["--store", shop().folder]);
});

test("finds a pull request by title, author, owner and branch, and opens it by keyboard", async () => {
  const { page } = await open(home);
  const pull = page.getByRole("link", { name: pullTitle });
  for (const search of ["<b>recolour", "the-author", "@acme/design", "paint"]) {
    await page.getByRole("searchbox").fill("nothing-like-it");
    await pull.waitFor({ state: "detached" });
    await page.getByRole("searchbox").fill(search);
    await pull.waitFor();
  }
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  expect(await openShot(page)).toBe("broken");
  await page.goBack();
  expect(await page.getByRole("searchbox").inputValue()).toBe("paint");
});

test("picks builds of two repos, swaps them, and keeps the choice in the link", async () => {
  const { page } = await open(`${home}?r=acme/web`);
  await page.getByLabel("Base repository").selectOption("acme/docs");
  await page.getByRole("link", { name: "Compare acme/docs@docs with after" }).waitFor();
  await page.getByRole("button", { name: "Swap base and head" }).click();
  await page.reload();
  await page.getByRole("link", { name: "Compare after with acme/docs@docs" }).click();
  await expect.poll(() => shotNames(page)).toContain("page, added");
});

test("filters by viewport and mode, and finds a renamed shot by its old name", async () => {
  const { page } = await open(home + comparison);
  await page.getByRole("combobox", { name: "Viewport" }).selectOption("320x200");
  await page.getByRole("combobox", { name: "Mode" }).selectOption("dark");
  await page.getByRole("button", { name: "Clear the filters" }).waitFor();
  await page.getByRole("combobox", { name: "Viewport" }).selectOption("640x400");
  await page.reload();
  await expect.poll(() => shotNames(page)).toEqual(["Button / big, 640×400 · dark, changed"]);
  await page.goto(`${home}${comparison}&q=old`);
  await expect.poll(() => shotNames(page)).toEqual(["New / tag, 320×200, renamed"]);
});

test("shows only changes in the grid, and Back returns to it", async () => {
  const { page } = await open(`${home}${comparison}&layout=grid`);
  await expect.poll(async () => (await shotNames(page)).map((name) => name?.split(", ").at(-1))).toEqual(["failed", "changed", "changed", "changed", "renamed"]);
  await page.getByRole("option", { name: "Card / plain" }).click();
  expect(await openShot(page)).toBe("Card / plain");
  await page.goBack();
  await page.getByRole("region", { name: "Shot" }).waitFor({ state: "detached" });
});

test("browses one build as a gallery", async () => {
  const { page } = await open(`${home}?r=acme/docs`);
  await page.getByRole("region", { name: "Head" }).getByRole("link", { name: "Browse docs" }).click();
  await page.getByRole("option", { name: "page, captured" }).click();
  expect(await openShot(page)).toBe("page");
});

test("names a build that cannot be read", async () => {
  const store = shop();
  store.write("acme--web/builds/half.json", "{");
  const { page } = await open(`${await publish(store)}?r=acme/web`);
  await page.getByText("1 stored object could not be read").click();
  expect(await page.getByRole("listitem").textContent()).toContain("half.json");
});

test("gives the CORS rule for a store on another origin, and works once it is added", async () => {
  const headers: Record<string, string> = {};
  const [viewer, store] = [await publish(shop()), await publish(shop(), () => headers)];
  const { origin } = new URL(viewer);
  const { page } = await open(`${viewer}${comparison}&id=Card--plain&store=${encodeURIComponent(store)}`);
  expect(JSON.parse(await page.getByRole("alert").locator("pre").innerText())[0].AllowedOrigins).toEqual([origin]);
  headers["Access-Control-Allow-Origin"] = origin;
  await page.reload();
  expect(await changedPixels(page)).toBe(8100);
});
