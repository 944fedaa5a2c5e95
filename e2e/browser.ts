import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";

let browser: Browser;

beforeAll(async () => {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium-headless-shell"));
  const executablePath = process.env.ONIONSKIN_BROWSER || onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("no browser: install chromium-headless-shell, or set ONIONSKIN_BROWSER");
  browser = await chromium.launch({ executablePath });
});

afterAll(() => browser?.close());

/** Opens a page for one test, which fails if the page throws or breaks its Content-Security-Policy. */
export async function open(url: string, options: BrowserContextOptions = {}): Promise<{ page: Page; requests: string[] }> {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 }, ...options });
  page.setDefaultTimeout(30_000);
  const faults: string[] = [];
  const requests: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.text().includes("Content Security Policy") && faults.push(message.text()));
  page.on("request", (request) => requests.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return { page, requests };
}

/** The names of the listed shots that are in view. */
export function shotNames(page: Page): Promise<(string | null)[]> {
  return page.getByRole("listbox", { name: "Shots" }).getByRole("option").locator(".spoken").allTextContents();
}

export function openShot(page: Page): Promise<string | null> {
  return page.getByRole("region", { name: "Shot" }).getByRole("heading", { level: 1 }).textContent();
}

/** The count in the open shot's header, once it is compared and its pictures are on the stage. */
export async function changedPixels(page: Page): Promise<number> {
  await page.locator(".pane canvas").first().waitFor();
  const text = await page.getByTestId("finding").filter({ hasText: "changed pixel" }).textContent();
  return Number(/([\d,]+) changed pixel/.exec(text ?? "")?.[1].replaceAll(",", ""));
}

/** How many pixels of each of the stage's panes have a colour. */
export function painted(page: Page, colour: number[]): Promise<number[]> {
  return page.locator(".pane canvas").evaluateAll(
    (canvases: HTMLCanvasElement[], [r, g, b]) =>
      canvases.map((canvas) => {
        const { data } = canvas.getContext("2d")!.getImageData(0, 0, canvas.width, canvas.height);
        let count = 0;
        for (let i = 0; i < data.length; i += 4) if (data[i] === r && data[i + 1] === g && data[i + 2] === b) count++;
        return count;
      }),
    colour,
  );
}
