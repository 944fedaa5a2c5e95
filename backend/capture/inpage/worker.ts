// Runs in each worker before its own script. Workers keep real time, and say when they are idle.

import { installDate } from "./date";
import { deferred, type Method, type Realm, realNow, within } from "./native";
import { blockSockets } from "./network";
import { awaitHeld, drain, watchPending, WORKER_STARTED } from "./pending";
import { installRandom } from "./random";

const HORIZON_MS = 3000;

export function install(settings: { epoch: number; offline: boolean; socketOrigin: string }): void {
  const realm = globalThis as Realm;
  const timers = new Map<number, { promise: Promise<void>; resolve: () => void }>();
  const { setTimeout: set, clearTimeout: clear } = realm;
  const forget = (id: number) => {
    timers.get(id)?.resolve();
    timers.delete(id);
  };
  Object.assign(realm, {
    setTimeout(callback: Method, delay = 0, ...args: unknown[]) {
      const id = set(() => {
        forget(id);
        callback(...args);
      }, delay);
      if (delay <= HORIZON_MS) timers.set(id, deferred());
      return id;
    },
    clearTimeout(id: number) {
      forget(id);
      clear(id);
    },
    async onionskinIdle() {
      const start = realNow();
      do {
        await within(0);
        await drain();
        await Promise.all([...timers.values()].map((timer) => timer.promise));
      } while (((await awaitHeld()) || timers.size > 0) && realNow() - start < HORIZON_MS);
    },
  });
  // Whole seconds: a worker that shows the time shows the same one, and one that spins still ends.
  const born = realNow();
  installDate(realm, () => settings.epoch + Math.floor((realNow() - born) / 1000) * 1000);
  installRandom(realm);
  watchPending(realm);
  if (settings.offline) blockSockets(realm, settings.socketOrigin);
  realm.postMessage(WORKER_STARTED);
}
