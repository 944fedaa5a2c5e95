// Measures the viewer on two builds of 10,000 shots, and prints each figure beside its target.
// It runs under vitest to share the browser tests' harness. A missed time is printed, and fails nothing.
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { open } from "../../e2e/browser";
import { blobName, blue, picture, red, repo, Store } from "../../e2e/fixture";
import { publish } from "../../e2e/published";

const shots = 10_000;
const changed = 500;
const warmUp = 100;
/** How long a shot is looked at before the next is asked for. */
const glanceMs = 60;

const same = picture(1280, 720);

function workload(): Store {
  const store = new Store();
  for (const [label, colour] of Object.entries({ before: red, after: blue })) {
    const specs = Array.from({ length: shots }, (_, n) => {
      const png = n < changed ? picture(1280, 720, [n, n, 120, 40, colour]) : same;
      return { id: `widget-${Math.floor(n / 5)}--state-${n % 5}`, group: `Widget ${Math.floor(n / 5)}`, name: `State ${n % 5}`, viewport: "1280x720", png };
    });
    store.build(label, specs);
  }
  return store;
}

function report(name: string, figure: number, limit: number, unit: string): void {
  process.stdout.write(`${name.padEnd(44)}${`${figure.toFixed(0)} ${unit}`.padStart(10)}   target: at most ${limit} ${unit}${figure > limit ? "   MISSED" : ""}\n`);
}

/** The time from each key to the frame that draws the next shot. */
function walk(page: Page, steps: number): Promise<number[]> {
  return page.evaluate(async ([count, pause]) => {
    const title = () => document.querySelector(".shot h1")?.textContent;
    const times = [];
    while (times.length < count) {
      await new Promise((resolve) => setTimeout(resolve, pause));
      const [before, start] = [title(), performance.now()];
      dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowDown" }));
      do await new Promise(requestAnimationFrame);
      while (title() === before || !document.querySelector(".pane canvas") || document.querySelector(".shot .loading"));
      times.push(performance.now() - start);
    }
    return times;
  }, [steps, glanceMs]);
}

test("two builds of 10,000 shots", { timeout: 900_000 }, async () => {
  const url = await publish(workload());
  const { page, requests } = await open("about:blank");
  const protocol = await page.context().newCDPSession(page);
  const browser = await page.context().browser()!.newBrowserCDPSession();
  // All the browser's processes, so the worker's memory and the bitmaps count too. Linux only.
  const memoryMB = async () => {
    await protocol.send("HeapProfiler.collectGarbage");
    const { processInfo } = await browser.send("SystemInfo.getProcessInfo");
    const kilobytes = processInfo.map(({ id }) => Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${id}/smaps_rollup`, "utf8"))?.[1]));
    return kilobytes.reduce((sum, size) => sum + size) / 1000;
  };
  await page.goto(`${url}?r=${repo}&a=before&b=after`, { waitUntil: "commit" });
  const diffing = await page.evaluate(async () => {
    const until = async (done: () => unknown) => {
      while (!done()) await new Promise(requestAnimationFrame);
      return performance.now();
    };
    const listed = await until(() => document.querySelector("[role=option]"));
    let longest = 0;
    new PerformanceObserver((tasks) => (longest = Math.max(longest, ...tasks.getEntries().filter(({ startTime }) => startTime > listed).map(({ duration }) => duration)))).observe({ type: "longtask" });
    await until(() => !document.querySelector("footer .spinner"));
    return { listed, longest };
  });
  expect(await page.getByRole("button", { name: `${changed} changed` }).count()).toBe(1);
  report("List, from a cold start", diffing.listed, 1000, "ms");
  report("Unchanged images fetched", requests.filter((request) => request.includes(blobName(same))).length, 0, "");
  report("Longest task while diffing (0: none over 50)", diffing.longest, 50, "ms");

  const times = await walk(page, warmUp);
  const warm = await memoryMB();
  times.push(...(await walk(page, changed - warmUp - 1)));
  times.sort((a, b) => a - b);
  report("Next shot, median", times[times.length >> 1], 50, "ms");
  report("Next shot, 95th percentile", times[Math.floor(times.length * 0.95)], 50, "ms");
  report(`Memory at shot ${changed}; at ${warmUp}, ${warm.toFixed(0)} MB`, await memoryMB(), Math.round(1.1 * warm), "MB");
});
