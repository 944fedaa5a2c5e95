// Seeded randomness. Each script draws from a stream of its own, because a library that draws
// while it loads would otherwise shift the numbers of the first story in a page, and of no other.

import { type Method, type Realm, wrap } from "./native";

interface Stream {
  state: number;
}
interface StackApi {
  stackTraceLimit: number;
  prepareStackTrace: ((error: unknown, sites: { getFileName(): string | undefined }[]) => unknown) | undefined;
  captureStackTrace(target: object, above: Method): void;
}

// Finding the caller is slow. After this many draws, the last stream serves everyone.
const ATTRIBUTED_DRAWS = 5000;
const stacks = Error as unknown as StackApi;
const streams = new Map<unknown, Stream>();
let seed = 1;
let draws = 0;
let stream: Stream = { state: seed };

export function reseed(value: number): void {
  seed = value;
  draws = 0;
  streams.clear();
}

function callingScript(): unknown {
  const { stackTraceLimit, prepareStackTrace } = stacks;
  const holder: { stack?: unknown } = {};
  stacks.stackTraceLimit = 4;
  // This script has no name, so the first name is the page's.
  stacks.prepareStackTrace = (_, sites) => sites.map((site) => site.getFileName()).find(Boolean);
  stacks.captureStackTrace(holder, callingScript);
  const script = holder.stack;
  Object.assign(stacks, { stackTraceLimit, prepareStackTrace });
  return script;
}

/** SplitMix32. */
function draw(): number {
  if (draws++ < ATTRIBUTED_DRAWS) {
    const script = callingScript();
    stream = streams.get(script) ?? { state: seed };
    streams.set(script, stream);
  }
  let z = (stream.state = (stream.state + 0x9e3779b9) | 0);
  z = Math.imul(z ^ (z >>> 16), 0x21f0aaad);
  z = Math.imul(z ^ (z >>> 15), 0x735a2d97);
  return (z ^ (z >>> 15)) >>> 0;
}

export function installRandom(realm: Realm): void {
  realm.Math.random = () => draw() / 2 ** 32;
  wrap(realm.Crypto.prototype, "getRandomValues", (call) => {
    const array: ArrayBufferView = call();
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (let i = 0; i < bytes.length; i++) bytes[i] = draw();
    return array;
  });
  wrap(realm.Crypto.prototype, "randomUUID", () =>
    "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replaceAll("x", () => (draw() & 15).toString(16)),
  );
}
