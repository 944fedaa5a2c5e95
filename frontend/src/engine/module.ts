// Loads the WASM module and speaks the calling convention that wasm/main.go describes.
import { messageOf } from "../problem";
import { Frames } from "./frames";
import { wasi } from "./wasi";

interface Exports {
  memory: WebAssembly.Memory;
  _initialize: () => void;
  input: (size: number) => number;
  run: () => void;
  resume: (result: number) => void;
}

export interface Reply {
  failed: boolean;
  text: string;
}

/** The pixels lie in the module's memory, and are valid only during the call. createImageBitmap copies them at once. */
export type BandSink = (layer: number, y: number, pixels: ImageData) => void;

/** Runs one call, which must end before the next starts. If it throws, the module has crashed and must not be used again. */
export type Run = (inputs: (Uint8Array | undefined)[], onBand: BandSink) => Promise<Reply>;

const gzipMagic = 0x1f;

export async function start(url: URL): Promise<Run> {
  let reply: Reply = { failed: true, text: "" };
  let sink: BandSink | undefined;
  let log = "";
  let awaited: Promise<number> | undefined;
  const frames = new Frames();
  // Addresses arrive signed, and a large image takes the memory past 2 GB.
  const bytes = (at: number, size: number) => new Uint8Array(exports.memory.buffer, at >>> 0, size);
  const { instance } = await WebAssembly.instantiate(await download(url), {
    wasi_snapshot_preview1: wasi(() => exports.memory.buffer, (text) => (log += text)),
    host: {
      reply: (failed: number, at: number, size: number) => void (reply = { failed: failed !== 0, text: new TextDecoder().decode(bytes(at, size)) }),
      band: (layer: number, y: number, width: number, height: number, at: number) =>
        sink?.(layer, y, new ImageData(new Uint8ClampedArray(exports.memory.buffer, at >>> 0, 4 * width * height), width, height)),
      framePart: (at: number, size: number) => frames.add(bytes(at, size)),
      frameOpen: () => frames.open(),
      frameRead: (frame: number, y: number, at: number, size: number) => void (awaited = frames.read(frame, y, bytes(at, size))),
      frameClose: (frame: number) => frames.close(frame),
    },
  });
  const exports = instance.exports as unknown as Exports;
  const { _initialize: initialize, input, run, resume } = exports;
  initialize();

  return async (inputs, onBand) => {
    sink = onBand;
    try {
      for (const data of inputs) {
        const at = input(data?.length ?? -1);
        if (data) bytes(at, data.length).set(data);
      }
      run();
      while (awaited) {
        const result = await awaited;
        awaited = undefined;
        resume(result);
      }
    } catch (error) {
      throw new Error(log.split("\n")[0] || messageOf(error), { cause: error });
    }
    return reply;
  };
}

/** The module is stored compressed because buckets compress nothing. Some hosts undo that on the way. */
async function download(url: URL): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url.pathname}: status ${response.status}`);
  const data = await response.arrayBuffer();
  if (new Uint8Array(data)[0] !== gzipMagic) return data;
  return new Response(new Response(data).body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
