// In the page: races the viewer's worker, as it is shipped, against blazediff.
import { diff } from "@blazediff/core";

const worker = new Worker("/viewer/dist/worker.js", { type: "module" });

/** The objects are copied, as the worker takes them away. */
function call(method, request, ...objects) {
  const copies = objects.map((object) => object.slice(0));
  return new Promise((resolve, reject) => {
    worker.addEventListener("message", ({ data }) => {
      for (const { bitmap } of data.bands ?? []) bitmap.close();
      return data.json ? resolve(JSON.parse(data.json)) : reject(new Error(data.error ?? data.broken));
    }, { once: true });
    worker.postMessage({ id: 1, method, request, objects: copies }, copies);
  });
}

async function throughCanvas(png) {
  const bitmap = await createImageBitmap(new Blob([png]), { colorSpaceConversion: "none", premultiplyAlpha: "none" });
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return { data: context.getImageData(0, 0, width, height).data, width, height };
}

async function throughImageDecoder(png) {
  const decoder = new ImageDecoder({ type: "image/png", data: png, colorSpaceConversion: "none" });
  const { image } = await decoder.decode();
  const pixels = { data: new Uint8Array(image.allocationSize()), width: image.codedWidth, height: image.codedHeight };
  // The frame's own order of channels is the quickest, though it swaps red and blue in the count.
  await image.copyTo(pixels.data);
  image.close();
  decoder.close();
  return pixels;
}

/** Runs the tools in turns, and returns the median milliseconds of each. Quick ones get more turns. */
async function race(tools) {
  const [fewest, most, patience] = [3, 31, 400];
  const times = Object.keys(tools).map((name) => [name, []]);
  for (let turn = 0, start = performance.now(); turn < fewest || (turn < most && performance.now() - start < patience); turn++) {
    for (const [name, laps] of times) {
      const before = performance.now();
      await tools[name](turn);
      laps.push(performance.now() - before);
    }
  }
  return Object.fromEntries(times.map(([name, laps]) => [name, laps.toSorted((a, b) => a - b)[laps.length >> 1]]));
}

export async function run() {
  const { jobs, threshold, builds } = await (await fetch("/plan")).json();
  const manifests = builds.map((build) => new TextEncoder().encode(JSON.stringify(build)).buffer);
  await call("repoKey", { repo: "started" });
  const before = performance.now();
  await call("compare", {}, ...manifests);
  const listing = performance.now() - before;

  const pair = { base: "base", head: "head", position: 0 };
  const blazediff = (images) => diff(...images, { threshold, antialiasing: true });
  const pairs = [];
  for (const [i, job] of jobs.entries()) {
    const pngs = await Promise.all(["base", "head"].map(async (side) => (await fetch(`/jobs/${i}/${side}`)).arrayBuffer()));
    const rows = job.rows.map((base64) => Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)).buffer);
    const counts = [];
    const laps = await race({
      settle: async () => counts.push((await call("settle", pair, ...pngs)).changedPixels),
      hashed: async () => counts.push((await call("settle", pair, ...pngs, ...rows)).changedPixels),
      canvas: async () => blazediff(await Promise.all(pngs.map(throughCanvas))),
      imageDecoder: async () => blazediff(await Promise.all(pngs.map(throughImageDecoder))),
    });
    if (job.kernel) {
      // Each pair needs a position of its own, since the engine keeps the images of the last.
      const held = { ...pair, position: i + 1 };
      const images = await Promise.all(pngs.map(throughCanvas));
      counts.push((await call("explore", { ...held, question: {} }, ...pngs)).changedPixels);
      // A new threshold has the engine compare again. The band asked for lies below the image, so none is painted.
      const question = (turn) => ({ layer: 2, y: 2 * images[0].height, lens: { threshold: threshold + (turn + 1) * 1e-9 } });
      Object.assign(laps, await race({ kernel: (turn) => call("detail", { ...held, question: question(turn) }), blazediff: () => blazediff(images) }));
    }
    pairs.push({ ...laps, counts });
  }
  return { listing, pairs };
}
