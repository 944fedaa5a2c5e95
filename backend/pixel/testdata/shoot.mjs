// Rewrites the screenshots in this folder: node shoot.mjs PATH_TO_CHROMIUM
// Their counts in screenshots_test.go depend on the browser and its fonts, so update those too.
import fs from "node:fs";
import { chromium } from "playwright-core";

const card = `<style>
  body { margin: 12px; background: #f4f5f7; color: #223; font: 14px sans-serif }
  main { padding: 12px; border-radius: 10px; background: #fff; box-shadow: 0 2px 6px #0004 }
  h3, p { margin: 0 0 8px }
  button { padding: 6px 14px; border: 0; border-radius: 14px; background: #36c; color: #fff }
</style><main><h3>Weekly report</h3><p>Twelve orders are waiting to be packed.</p><button>Open orders</button></main>`;
const edits = {
  card: "",
  padded: "button { padding-left: 15px }",
  recoloured: "body { background: #e8f0ff; color: #445 } main { background: #fffaf0 }",
  shifted: "h3 { margin-top: 3px }",
};

const browser = await chromium.launch({ executablePath: process.argv[2] });
const page = await browser.newPage({ viewport: { width: 330, height: 140 } });
const session = await page.context().newCDPSession(page);
for (const [name, css] of Object.entries(edits)) {
  await page.setContent(`${card}<style>${css}</style>`);
  for (const optimizeForSpeed of name === "card" ? [true, false] : [true]) {
    const { data } = await session.send("Page.captureScreenshot", { optimizeForSpeed });
    fs.writeFileSync(new URL(`${name}${optimizeForSpeed ? "" : "-small"}.png`, import.meta.url), Buffer.from(data, "base64"));
  }
}
await browser.close();
