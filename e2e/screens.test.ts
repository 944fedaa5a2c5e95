// Every screen of the viewer, held to axe and to Onionskin itself.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { violations } from "./axe";
import { open } from "./browser";
import { buttons, captureButtons } from "./buttons";
import { newFolder, run } from "./programs";
import { publish } from "./published";
import { addPast, comparison, past, pastRepo, shop } from "./shop";

/** Each screen's link, and what shows that it is ready. */
const screens = [
  ["", ".result"],
  ["?r=acme/web", ".picker select"],
  [comparison, "[role=alert]"],
  [`${comparison}&layout=grid`, ".figure"],
  ["?r=acme/web&build=after&layout=grid", ".pictures"],
  [past, ".observations"],
  [`?r=${pastRepo}`, "[aria-label='Flakiest shots']"],
  ["?r=nowhere", ".copyable"],
  [`${comparison}&id=Card--plain`, ".pane canvas"],
];

test.each(["light", "dark"] as const)("axe finds nothing serious in the %s theme", async (colorScheme) => {
  const url = await publish(addPast(shop()));
  const { page } = await open(url, { colorScheme });
  for (const [query, ready] of screens) {
    await page.goto(url + query);
    await page.locator(ready).first().waitFor();
    expect.soft(await violations(page), query).toEqual([]);
  }
  await page.getByRole("button", { name: "Accept", exact: true }).click();
  await page.keyboard.press("*");
  await page.getByText("4 selected").waitFor();
  expect.soft(await violations(page), "verdicts").toEqual([]);
  for (const name of ["Save verdicts", "Keyboard shortcuts", /^Base/]) {
    await page.getByRole("button", { name }).first().click();
    await page.getByRole("dialog").locator("pre, dl, [role=option]").first().waitFor();
    expect.soft(await violations(page), String(name)).toEqual([]);
    await page.getByRole("button", { name: "Close" }).click();
  }
});

test.each(["light", "dark"] as const)("axe finds nothing serious in a wait in the %s theme, even as it fades in", async (colorScheme) => {
  const url = await publish(shop());
  const { page } = await open(url, { colorScheme });
  await page.route("**/blobs/*.png", () => {});
  await page.goto(`${url}${comparison}&id=Card--plain`);
  await page.getByText("Comparing pixels").evaluate((wait) => {
    // However late this is, the fade starts anew and is held halfway.
    wait.style.animation = "appear 1s -0.5s linear paused";
  });
  expect(await violations(page)).toEqual([]);
});

test.each(["light", "dark"] as const)("axe finds nothing serious in causes and groups in the %s theme", async (colorScheme) => {
  const { page } = await open(`${await publish(await captureButtons())}${buttons}&id=/unexplained.html`, { colorScheme });
  await page.locator(".doubt").waitFor();
  expect.soft(await violations(page), "doubt").toEqual([]);
  await page.getByRole("option", { name: "in 3 shots" }).click();
  await page.getByRole("button", { name: "Accept 3 of the group" }).waitFor();
  await page.getByRole("list", { name: "Causes" }).getByRole("button").hover();
  expect.soft(await violations(page), "group").toEqual([]);
  await page.getByRole("button", { name: "Edits" }).first().click();
  await page.getByRole("dialog").waitFor();
  expect.soft(await violations(page), "edits").toEqual([]);
});

// A capture fixes the page's clock, so relative times do not move between the two.
test("Onionskin finds its own viewer's screens unchanged", async () => {
  const url = await publish(addPast(shop()));
  const list = join(newFolder(), "screens.txt");
  writeFileSync(list, screens.map(([query]) => url + query).join("\n"));
  const target = ["--store", newFolder(), "--repo", "viewer"];
  for (const label of ["first", "second"]) {
    const { shots } = JSON.parse(await run("onionskin", ["capture", list, "--label", label, "--json", ...target]));
    // Screens that were all still loading would match too.
    expect(new Set(shots.map(({ pixelHash }: { pixelHash: string }) => pixelHash)).size).toBe(screens.length);
  }
  expect(JSON.parse(await run("onionskin", ["compare", "first", "second", "--json", ...target])).unchanged).toBe(screens.length);
});
