// What the Playwright baselines share: a file server, a browser, and the wait for a quiet page.
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { chromium } from "playwright-core";

export const [root, out, workers = "5"] = process.argv.slice(2);
const types = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const server = http.createServer((request, response) => {
  const file = path.join(root, new URL(request.url, "http://localhost").pathname);
  fs.readFile(file, (error, body) => {
    if (error) return response.writeHead(404).end();
    const type = types[path.extname(file)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "cache-control": "max-age=3600" }).end(body);
  });
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
export const origin = `http://127.0.0.1:${server.address().port}`;

function watchPage() {
  const pending = new Set();
  const [set, clear] = [setTimeout, clearTimeout];
  let changed = 0;
  window.setTimeout = (callback, delay, ...args) => {
    const id = set(() => (pending.delete(id), callback(...args)), delay);
    if (!(delay > 3000)) pending.add(id);
    return id;
  };
  window.clearTimeout = (id) => (pending.delete(id), clear(id));
  const everything = { subtree: true, childList: true, attributes: true, characterData: true };
  new MutationObserver(() => (changed = performance.now())).observe(document, everything);
  window.quiet = async () => {
    while (pending.size || performance.now() - changed < 150) await new Promise((r) => set(r, 10));
    await document.fonts.ready;
    await Promise.all([...document.images].map((image) => image.decode().catch(() => {})));
  };
}

export async function newPage(browser, device) {
  const context = await browser.newContext({ ...device, reducedMotion: "reduce" });
  const page = await context.newPage();
  let requests = 0;
  page.on("request", () => requests++);
  page.on("requestfinished", () => requests--);
  page.on("requestfailed", () => requests--);
  await page.addInitScript(watchPage);
  async function shoot(name) {
    for (let tries = 0; tries < 300; tries++) {
      await page.evaluate(() => window.quiet());
      if (requests <= 0) break;
      await page.waitForTimeout(20);
    }
    await page.screenshot({ path: `${out}/${name}.png`, fullPage: true, animations: "disabled" });
  }
  return { page, shoot };
}

export async function capture(work) {
  fs.mkdirSync(out, { recursive: true });
  const browser = await chromium.launch({
    executablePath: process.env.ONIONSKIN_BROWSER,
    args: [
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
      "--disable-quic",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  await Promise.all(Array.from({ length: Number(workers) }, () => work(browser)));
  await browser.close();
  server.close();
}
