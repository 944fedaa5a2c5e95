// Opens each screen that a line of stdin describes, and prints the milliseconds until it was ready.
// Usage: node screens.mjs BROWSER
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const browser = await chromium.launch({ executablePath: process.argv[2] });

async function time({ url, shown, gone, token }) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  await page.context().addCookies([{ name: "onionskin-token", value: token, url: new URL(url).origin }]);
  await page.goto(url, { waitUntil: "commit" });
  const milliseconds = await page.evaluate(async ([wanted, unwanted]) => {
    while (!document.querySelector(wanted) || (unwanted && document.querySelector(unwanted))) {
      const problem = document.querySelector("[role=alert]")?.textContent;
      if (problem || performance.now() > 300_000) throw new Error(problem || `the screen is not ready: ${document.body.innerText}`);
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
    return performance.now();
  }, [shown, gone]);
  await page.close();
  return milliseconds;
}

for await (const line of createInterface({ input: process.stdin })) console.log(await time(JSON.parse(line)));
await browser.close();
