// The page's side of waiting for workers and service workers.

import { ask } from "./host";
import { deferred, type Realm, wrap } from "./native";
import { hold, holdUntil, WORKER_STARTED } from "./pending";
import { changed } from "./roots";

// A service worker or a shared one need not answer a message, and nothing shows whether it will.
const SERVICE_WORKER_PATIENCE_MS = 250;
const SHARED_WORKER_PATIENCE_MS = 2000;
let anyWorker = false;
let stirred = false;
const owed = new Set<MessagePort>();

/** A worker may have made the request that just ended. */
export function stirWorkers(): void {
  stirred ||= anyWorker;
}

export const workersStirred = () => stirred;

/** Waits until the workers that were given something to do have done it. */
export async function awaitWorkers(): Promise<boolean> {
  if (!stirred) return false;
  stirred = false;
  await ask({ ask: "workers" });
  return true;
}

/**
 * How many requests wait for this page to answer its service worker. That is how mocks work, and
 * their delays are timers, so these requests must not hold the clock.
 */
export const repliesOwed = () => owed.size;

export function watchWorkers(realm: Realm): void {
  realm.Worker = new Proxy(realm.Worker, {
    construct(target, args, subclass) {
      const worker: Worker = Reflect.construct(target, args, subclass);
      const started = deferred<unknown>();
      worker.addEventListener("error", started.resolve);
      worker.addEventListener("message", (event) => {
        if (event.data !== WORKER_STARTED) return changed();
        event.stopImmediatePropagation();
        started.resolve(event);
      });
      wrap(worker, "terminate", (call) => started.resolve(call()));
      hold(started.promise);
      stirred = anyWorker = true;
      return worker;
    },
  });
  wrap(realm.Worker.prototype, "postMessage", (call) => {
    stirred = true;
    return call();
  });
  if (realm.SharedWorker) {
    realm.SharedWorker = new Proxy(realm.SharedWorker, {
      construct(target, args, subclass) {
        const worker: SharedWorker = Reflect.construct(target, args, subclass);
        holdUntil(worker.port, ["message"], SHARED_WORKER_PATIENCE_MS);
        return worker;
      },
    });
  }
  watchServiceWorker(realm);
}

function watchServiceWorker(realm: Realm): void {
  const container = realm.navigator.serviceWorker as ServiceWorkerContainer | undefined;
  if (!container) return;
  wrap(realm.ServiceWorkerContainer.prototype, "register", (call) => {
    const registering: Promise<ServiceWorkerRegistration> = call();
    hold(registering.then(activation));
    return registering;
  });
  wrap(realm.ServiceWorker.prototype, "postMessage", (call) => {
    call();
    holdUntil(container, ["message"], SERVICE_WORKER_PATIENCE_MS);
  });
  container.addEventListener("message", ({ ports: [port] }) => {
    if (!port) return;
    owed.add(port);
    wrap(port, "postMessage", (call) => {
      owed.delete(port);
      return call();
    });
  });
}

async function activation(registration: ServiceWorkerRegistration): Promise<void> {
  const worker = registration.installing ?? registration.active;
  while (worker && worker.state !== "activated" && worker.state !== "redundant") {
    const change = deferred<unknown>();
    worker.addEventListener("statechange", change.resolve, { once: true });
    await change.promise;
  }
}
