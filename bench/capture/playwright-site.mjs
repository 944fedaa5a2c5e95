// The baseline for sites: a well-tuned Playwright script. Each worker keeps one page, and with it
// a warm cache, and turns it from a desktop into a phone only once.
// Usage: node playwright-site.mjs SITE_DIR OUT_DIR [WORKERS]
import fs from "node:fs";
import { capture, newPage, origin, root } from "./playwright.mjs";

const pages = fs.readdirSync(root, { recursive: true }).filter((file) => file.endsWith(".html"));
const queue = [
  { width: 1280, height: 720 },
  { width: 375, height: 667 },
].flatMap((viewport) => pages.map((file) => ({ file, viewport })));

await capture(async (browser) => {
  const { page, shoot } = await newPage(browser, { viewport: queue[0]?.viewport });
  for (let job; (job = queue.shift()); ) {
    if (page.viewportSize().width !== job.viewport.width) await page.setViewportSize(job.viewport);
    await page.goto(`${origin}/${job.file}`);
    await page.evaluate(() => document.querySelectorAll("img[loading=lazy]").forEach((image) => (image.loading = "eager")));
    await shoot(`${job.file.replaceAll("/", "_")}@${job.viewport.width}`);
  }
});
