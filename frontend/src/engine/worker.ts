// Runs the engine off the main thread, one call at a time.
import { messageOf } from "../problem";
import { type Run, start } from "./module";
import { type Answer, type Band, type Call, layers } from "./protocol";

const load = () => start(new URL("engine.wasm.gz", import.meta.url));
// The download starts before any call. If it fails, nothing is lost, so each call tries again.
const preloaded = load().catch(() => undefined);
let engine: Run | undefined;

async function answer(run: Run, { id, method, request, objects }: Call): Promise<Answer> {
  const texts = [method, JSON.stringify(request)].map((text) => new TextEncoder().encode(text));
  const bands: Promise<Band>[] = [];
  const { failed, text } = await run([...texts, ...objects.map((object) => object && new Uint8Array(object))], (layer, y, pixels) =>
    bands.push(createImageBitmap(pixels).then((bitmap) => ({ layer: layers[layer], y, bitmap }))),
  );
  const made = await Promise.all(bands);
  if (!failed) return { id, json: text, bands: made };
  for (const { bitmap } of made) bitmap.close();
  return { id, error: text };
}

async function serve(call: Call): Promise<void> {
  try {
    engine ??= (await preloaded) ?? (await load());
    const message = await answer(engine, call);
    postMessage(message, { transfer: "bands" in message ? message.bands.map(({ bitmap }) => bitmap) : [] });
  } catch (error) {
    // A module that has crashed is not started anew, since the builds that it held are gone.
    engine &&= () => Promise.reject(error);
    postMessage({ id: call.id, broken: messageOf(error) } satisfies Answer, {});
  }
}

let queue = Promise.resolve();
addEventListener("message", ({ data: call }: MessageEvent<Call>) => void (queue = queue.then(() => serve(call))));
