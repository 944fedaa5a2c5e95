// Runs race.mjs in Chromium, and prints its result. Usage: node chromium.mjs ORIGIN
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.env.ONIONSKIN_BROWSER });
const page = await browser.newPage();
await page.goto(`${process.argv[2]}/bench/diff/`);
await page.evaluate(() => {
  const imports = { "@blazediff/core": "/bench/node_modules/@blazediff/core/dist/index.mjs", "@blazediff/contract": "/bench/node_modules/@blazediff/contract/dist/index.mjs" };
  document.head.append(Object.assign(document.createElement("script"), { type: "importmap", textContent: JSON.stringify({ imports }) }));
});
console.log(JSON.stringify(await page.evaluate(async () => (await import("/bench/diff/race.mjs")).run())));
await browser.close();
