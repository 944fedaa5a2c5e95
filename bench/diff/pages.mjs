// The pages that the benchmark shoots. Each is a function of its size, so every run sees the same.
const words = "order invoice parcel report customer weekly pending shipped total refund review address payment draft stock supplier".split(" ");

function random(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

const style = `
  html { overflow: hidden }
  body { margin: 0; background: #f4f5f7; color: #223; font: 15px/1.5 sans-serif }
  main { display: grid; grid-template-columns: repeat(auto-fill, minmax(260px, 1fr)); gap: 20px; padding: 20px }
  article { height: 128px; padding: 16px; overflow: hidden; border-radius: 10px; background: #fff; box-shadow: 0 2px 6px #0003 }
  h3, p { margin: 0 0 8px; white-space: nowrap }
  button { padding: 6px 14px; border: 0; border-radius: 14px; background: #36c; color: #fff; font: inherit }
  canvas { display: block }
  #target { position: absolute; top: 50%; left: 50% }`;

/** What a commit might do to a page. The tiny change is half way down. */
export const edits = {
  base: "",
  tiny: "#target { padding-left: 16px }",
  recolour: "body { background: #dfe8ff; color: #533 } article { background: #fff6e0 } button { background: #c43 } canvas { filter: hue-rotate(40deg) }",
  shift: "body { padding-top: 37px }",
};

/** Cards of text, enough to fill the viewport. */
export function cards({ width, height }, seed = 1) {
  const next = random(seed);
  const text = (count) => Array.from({ length: count }, () => words[Math.floor(next() * words.length)]).join(" ");
  const card = () => `<article><h3>${text(2)} ${Math.floor(next() * 1e4)}</h3><p>${text(3)}<br>${text(4)}</p><button>${text(1)}</button></article>`;
  return page(`<main>${Array.from({ length: Math.ceil(width / 280) * Math.ceil(height / 180) }, card).join("")}</main>`);
}

/** Noise at every scale, which compresses as badly as a photograph does. */
export function photo({ width, height }) {
  return page(`<canvas width=${width} height=${height}></canvas><script>(${paint})((${random})(7))</script>`);
}

function paint(next) {
  const canvas = document.querySelector("canvas");
  const context = canvas.getContext("2d");
  for (const [grain, opacity] of [[256, 1], [64, 0.4], [16, 0.2], [4, 0.1], [1, 0.03]]) {
    const noise = new ImageData(Math.ceil(canvas.width / grain), Math.ceil(canvas.height / grain));
    noise.data.forEach((_, i) => (noise.data[i] = i % 4 === 3 ? 255 : next() * 255));
    const layer = new OffscreenCanvas(noise.width, noise.height);
    layer.getContext("2d").putImageData(noise, 0, 0);
    context.globalAlpha = opacity;
    context.drawImage(layer, 0, 0, canvas.width, canvas.height);
  }
}

function page(body) {
  return `<!doctype html><style>${style}</style><style id=edit></style>${body}<button id=target>Save</button>`;
}
