// A published folder behind a plain file server, with one thing wrong at a time.
import { mkdirSync, renameSync, rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { changedPixels, open, shotNames } from "./browser";
import { blobName, blue, picture, red, Store } from "./fixture";
import { publish } from "./published";

const base = picture(50, 50, [0, 0, 10, 10, red]);
const head = picture(50, 50, [0, 0, 10, 10, blue]);
const headKey = `acme--web/blobs/${blobName(head)}`;
const comparison = "?r=acme/web&a=before&b=after";

async function published(headersFor?: (key: string) => object) {
  const store = new Store();
  store.build("before", [{ id: "card", png: base }, { id: "other", png: picture(9, 9) }]);
  store.build("after", [{ id: "card", png: head }, { id: "other", png: picture(9, 10) }]);
  return { store, url: await publish(store, headersFor) };
}

async function alertAt(url: string): Promise<string | null> {
  return (await open(url)).page.getByRole("alert").textContent();
}

test("finds an image in the trash", async () => {
  const { store, url } = await published();
  mkdirSync(store.path("acme--web/trash"));
  renameSync(store.path(headKey), store.path(headKey.replace("blobs", "trash")));
  expect(await changedPixels((await open(url + comparison)).page)).toBe(100);
});

test("works on a host that decompresses the engine on the way", async () => {
  const { url } = await published((key) => (key.endsWith(".gz") ? { "Content-Encoding": "gzip" } : {}));
  expect(await changedPixels((await open(url + comparison)).page)).toBe(100);
});

test("fetches the engine again after a failed download, and says so if that fails too", async () => {
  const { url } = await published();
  const { page } = await open("about:blank");
  await page.route("**/engine.wasm.gz", (route) => route.abort(), { times: 1 });
  await page.goto(url + comparison);
  expect(await changedPixels(page)).toBe(100);
  await page.route("**/engine.wasm.gz", (route) => route.abort());
  await page.reload();
  expect(await page.getByRole("alert").textContent()).toContain("The comparison engine is not running");
});

test.each([
  ["half a file", head.subarray(0, 60)],
  ["an HTML page", "<!doctype html><h1>Sign in</h1>"],
  ["an empty file", ""],
])("fails only the shot whose image is %s", async (_, damaged) => {
  const { store, url } = await published();
  store.write(headKey, damaged);
  const { page } = await open(url + comparison);
  await expect.poll(() => shotNames(page)).toEqual(["card, failed", "other, changed"]);
  expect(await page.getByRole("alert").textContent()).toContain(blobName(head));
});

test.each([
  ["index.json", "", "no index yet"],
  ["acme--web/index.json", comparison, "No builds of “acme/web”"],
  ["acme--web/builds/build-1.json", comparison, "“before” has been deleted"],
  [headKey, comparison, "An image is missing"],
])("says what to do without %s", async (key, query, words) => {
  const { store, url } = await published();
  rmSync(store.path(key));
  expect(await alertAt(url + query)).toContain(words);
});

test("names a ref or a shot that does not exist", async () => {
  const { url } = await published();
  expect(await alertAt(`${url}?r=acme/web&a=nowhere&b=after`)).toContain("No build matches “nowhere”");
  expect(await alertAt(`${url}${comparison}&id=nothing`)).toContain("Neither build has this shot");
});

test("says to serve a page that was opened from disk", async () => {
  const { store, url } = await published();
  const advice = "onionskin view --store";
  const fromDisk = (await open(pathToFileURL(store.path("index.html")).href)).page;
  expect(await fromDisk.getByText(advice).isVisible()).toBe(true);
  const served = (await open(url)).page;
  await served.getByRole("link", { name: "acme/web" }).waitFor();
  expect(await served.getByText(advice).count()).toBe(0);
});

test("refuses a newer format", async () => {
  const { store, url } = await published();
  store.write("index.json", JSON.stringify({ format: 99, repos: [] }));
  expect(await alertAt(url)).toContain("written by a newer Onionskin");
});
