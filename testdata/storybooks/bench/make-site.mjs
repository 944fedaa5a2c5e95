// Writes a 30-page static site into site/. Run make-storybook.mjs first: it makes the images.
import fs from "fs";
fs.mkdirSync("site", { recursive: true });
fs.copyFileSync("../node_modules/@fontsource/roboto/files/roboto-latin-400-normal.woff2", "site/r.woff2");
fs.copyFileSync(
  "../node_modules/@fontsource/playfair-display/files/playfair-display-latin-700-normal.woff2",
  "site/p.woff2",
);
for (let i = 0; i < 5; i++) fs.copyFileSync(`src/assets/p${i}.png`, `site/i${i}.png`);
fs.writeFileSync(
  "site/s.css",
  `@font-face{font-family:R;src:url(r.woff2);font-display:swap}@font-face{font-family:P;src:url(p.woff2);font-display:swap}body{font:17px/1.6 R;margin:0}h1,h2{font-family:P}header{position:sticky;top:0;background:#223;color:#fff;padding:16px}main{max-width:760px;margin:auto;padding:16px}img{max-width:100%;width:400px}pre{background:#f3f3f6;padding:12px;overflow:auto}.g{display:grid;grid-template-columns:repeat(auto-fit,minmax(200px,1fr));gap:12px}.g div{box-shadow:0 1px 6px #0004;padding:12px;border-radius:8px}`,
);
const L =
  "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut labore. ";
for (let i = 0; i < 30; i++)
  fs.writeFileSync(
    `site/p${i}.html`,
    `<!doctype html><meta charset=utf-8><meta name=viewport content="width=device-width"><link rel=stylesheet href=s.css><header>Site <span id=l></span></header><main><h1>Page ${i}</h1><div class=g>${`<div>${L}</div>`.repeat(3)}</div>${[...Array(3 + (i % 6))].map((_, k) => `<h2>Section ${k}</h2><p>${L.repeat(5)}</p>${k % 3 === 1 ? `<img loading=lazy src=i${(i + k) % 5}.png>` : `<pre>go run ./cmd ${k}\nok</pre>`}`).join("")}</main><script>setTimeout(()=>l.textContent='ready',200)</script>`,
  );
