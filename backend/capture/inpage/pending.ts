// Work that the browser does for the page in real time, which the virtual clock must wait for.

import { deferred, type Realm, task, within, wrap } from "./native";

/** The message by which a worker's injected script says that it runs. */
export const WORKER_STARTED = "onionskin: worker started";

const PATIENCE_MS = 10_000;
const MAX_MESSAGE_ROUNDS = 100;
const pending = new Set<Promise<unknown>>();
let messages = 0;

/** Holds the clock until a promise settles. One that takes too long is given up on. */
export function hold(promise: PromiseLike<unknown>, patience = PATIENCE_MS): void {
  const wait: Promise<unknown> = within(patience, promise).then(() => pending.delete(wait));
  pending.add(wait);
}

export function holdUntil(target: EventTarget, types: string[], patience?: number): void {
  const event = deferred<unknown>();
  for (const type of types) target.addEventListener(type, event.resolve, { once: true });
  hold(event.promise, patience);
}

export const isBusy = () => pending.size > 0;

/** Waits for all that is held, and reports whether there was any. */
export async function awaitHeld(): Promise<boolean> {
  const held = [...pending];
  for (const wait of held) await wait;
  return held.length > 0;
}

/** Runs tasks until the page stops posting messages to itself, which is how React schedules work. */
export async function drain(): Promise<void> {
  for (let round = 0, calm = 0; calm < 2 && round < MAX_MESSAGE_ROUNDS; round++) {
    const before = messages;
    await task();
    calm = messages === before ? calm + 1 : 0;
  }
}

function holdCalls(owner: object | undefined, names: string, patience?: () => number): void {
  for (const name of names.split(" ")) {
    wrap(owner, name, (call) => {
      const promise = call();
      hold(promise, patience?.());
      return promise;
    });
  }
}

/** Watches what pages and workers both have. */
export function watchPending(realm: Realm): void {
  for (const owner of [realm.MessagePort.prototype, realm.BroadcastChannel.prototype]) {
    wrap(owner, "postMessage", (call) => {
      messages++;
      return call();
    });
  }
  // A mock's stream is fed by the page's own timers, and waiting long for it would stop those.
  const streamPatience = () => (realm.navigator.serviceWorker?.controller ? 1000 : PATIENCE_MS);
  holdCalls(realm.Response.prototype, "json text blob arrayBuffer bytes formData", streamPatience);
  holdCalls(realm.ReadableStreamDefaultReader.prototype, "read", () => 250);
  holdCalls(realm.Blob.prototype, "text arrayBuffer bytes");
  holdCalls(realm, "createImageBitmap");
  holdCalls(realm.WebAssembly, "compile compileStreaming instantiate instantiateStreaming");
  holdCalls(realm.SubtleCrypto?.prototype, "digest sign verify encrypt decrypt importKey deriveBits deriveKey generateKey");
  holdCalls(realm.CacheStorage?.prototype, "open match");
  holdCalls(realm.Cache?.prototype, "match put");
  holdCalls(realm.OffscreenCanvas.prototype, "convertToBlob");
  holdCalls(realm.HTMLImageElement?.prototype, "decode");
  holdCalls(realm.FontFace.prototype, "load");
  holdCalls((realm as { Scheduler?: { prototype: object } }).Scheduler?.prototype, "postTask yield", () => 3000);

  for (const name of ["readAsText", "readAsDataURL", "readAsArrayBuffer"]) {
    wrap(realm.FileReader.prototype, name, (call, reader) => {
      call();
      holdUntil(reader, ["loadend"]);
    });
  }
  wrap(realm.IDBFactory.prototype, "open", (call) => {
    const request = call();
    holdUntil(request, ["success", "error", "blocked"]);
    return request;
  });
  wrap(realm.IDBDatabase.prototype, "transaction", (call) => {
    const transaction = call();
    holdUntil(transaction, ["complete", "abort"]);
    return transaction;
  });
  wrap(realm.HTMLCanvasElement?.prototype, "toBlob", (call, _, args) => {
    const [callback] = args;
    const encoded = deferred();
    args[0] = (blob: Blob | null) => {
      encoded.resolve();
      callback(blob);
    };
    call();
    hold(encoded.promise);
  });
}
