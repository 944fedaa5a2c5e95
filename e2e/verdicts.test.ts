import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { open, openShot, shotNames } from "./browser";
import { blue, picture, red, repo, Store } from "./fixture";
import { run, shell, view } from "./programs";
import { publish } from "./published";

const awkward = `<i>it's</i> "a|b": #1 100% c+d/e $HOME \\`;
const ids = ["a", "b", "c", `d ${awkward}`];

function changes(): Store {
  const store = new Store();
  for (const [label, colour] of Object.entries({ before: red, after: blue })) {
    store.build(label, ids.map((id) => ({ id, png: picture(20, 20, [0, 0, 9, 9, colour]) })), { branch: awkward });
  }
  return store;
}

async function stored(store: Store): Promise<string[]> {
  const { shots } = JSON.parse(await run("onionskin", ["compare", "before", "after", "--json", "--repo", repo, "--store", store.folder], { code: 1 }));
  return shots.map(({ verdict }: { verdict: string }) => verdict);
}

async function shown(page: Page): Promise<string[]> {
  return (await shotNames(page)).map((name) => /, changed(?:, (\w+))?$/.exec(name ?? "")).map((match) => (match ? (match[1] ?? "") : "pending"));
}

async function review(url: string): Promise<Page> {
  const { page } = await open(url);
  await expect.poll(() => shown(page)).toEqual(["", "", "", ""]);
  return page;
}

async function press(page: Page, key: string, then: string[]): Promise<void> {
  await page.keyboard.press(key);
  await expect.poll(() => shown(page)).toEqual(then);
}

function serve(store: Store): Promise<string> {
  return view(["--store", store.folder, "--repo", repo, "before", "after"]);
}

test("judges a shot, a selection and the rest, with undo", async () => {
  const store = changes();
  const page = await review(await serve(store));
  await press(page, "y", ["accepted", "", "", ""]);
  await press(page, "n", ["accepted", "rejected", "", ""]);
  await press(page, "u", ["accepted", "", "", ""]);
  expect(await openShot(page)).toBe("b");
  await page.getByRole("option", { name: "c, changed" }).click({ modifiers: ["Shift"] });
  await page.getByRole("button", { name: "Reject 2" }).click();
  await page.getByRole("button", { name: "Accept the rest" }).click();
  await expect.poll(() => stored(store)).toEqual(["accepted", "rejected", "rejected", "accepted"]);
});

test("two reviewers at once lose nothing, and see each other's verdicts", async () => {
  const store = changes();
  const pages = [await review(await serve(store)), await review(`${await serve(store)}&id=c`)];
  await Promise.all([pages[0].keyboard.press("y"), pages[1].keyboard.press("n")]);
  const both = ["accepted", "", "rejected", ""];
  await expect.poll(() => stored(store)).toEqual(both);
  for (const page of pages) {
    await page.evaluate(() => dispatchEvent(new Event("focus")));
    await expect.poll(() => shown(page)).toEqual(both);
  }
});

test("takes back a verdict that could not be saved, and says why", async () => {
  const page = await review(await serve(changes()));
  await page.route("**/approvals", (route) => route.fulfill({ status: 502, contentType: "text/plain", body: "access denied" }));
  // A page that is loaded already can get a request past a new route.
  await page.reload();
  await expect.poll(() => shown(page)).toEqual(["", "", "", ""]);
  await page.keyboard.press("y");
  expect(await page.getByRole("alert").textContent()).toContain("access denied");
  await expect.poll(() => shown(page)).toEqual(["", "", "", ""]);
});

test("a static host keeps verdicts until its command is pasted", async () => {
  const store = changes();
  const page = await review(`${await publish(store)}?r=${repo}&a=before&b=after`);
  const paste = async () => {
    await page.getByRole("button", { name: "Save verdicts" }).click();
    await shell(await page.getByRole("dialog").locator("pre").innerText(), { ONIONSKIN_STORE: store.folder });
    await page.reload();
  };
  await press(page, "y", ["accepted", "", "", ""]);
  await press(page, "n", ["accepted", "rejected", "", ""]);
  await page.reload();
  await paste();
  expect(await stored(store)).toEqual(["accepted", "rejected", "", ""]);

  await page.getByRole("option", { name: "a, changed, accepted" }).click();
  await page.getByRole("button", { name: "Save verdicts" }).waitFor({ state: "detached" });
  await page.getByRole("button", { name: "Accept", pressed: true }).click();
  await paste();
  expect(await stored(store)).toEqual(["", "rejected", "", ""]);
});

test("the command quotes the name of another repo", async () => {
  const store = changes();
  await run("onionskin", ["capture", store.path("acme--web/blobs"), "--repo", awkward, "--label", "other", "--store", store.folder]);
  const { page } = await open(`${await publish(store)}?r=${repo}&a=${encodeURIComponent(`${awkward}@other`)}&b=after`);
  await page.getByRole("button", { name: "Accept all" }).click();
  await page.getByRole("button", { name: "Save verdicts" }).click();
  await shell(await page.getByRole("dialog").locator("pre").innerText(), { ONIONSKIN_STORE: store.folder });
  const { shots } = JSON.parse(await run("onionskin", ["compare", `${awkward}@other`, "after", "--json", "--repo", repo, "--store", store.folder]));
  expect(new Set(shots.map(({ verdict }: { verdict: string }) => verdict))).toEqual(new Set(["accepted"]));
});
