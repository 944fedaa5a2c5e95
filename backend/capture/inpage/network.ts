// The page's side of the network: what it starts, and what Go cannot see.

import { type Realm, wrap } from "./native";
import { note } from "./notes";

let requested = false;

/** Whether a script has begun a request since the last call. */
export function sawRequest(): boolean {
  const seen = requested;
  requested = false;
  return seen;
}

export function watchRequests(realm: Realm): void {
  const seen = (call: () => unknown) => {
    requested = true;
    return call();
  };
  wrap(realm, "fetch", seen);
  wrap(realm.XMLHttpRequest.prototype, "send", seen);
}

// A browser refuses this port before it looks up any name.
const NOWHERE = "wss://localhost:1";

/** The protocol cannot intercept sockets. `origin` is the one that they may reach, if any. */
export function blockSockets(realm: Realm, origin: string): void {
  realm.WebSocket = new Proxy(realm.WebSocket, {
    construct(target, [url, ...rest], subclass) {
      const address = new URL(url, realm.location.href);
      if (address.origin.replace(/^ws/, "http") === origin) return Reflect.construct(target, [url, ...rest], subclass);
      note("blocked", `blocked: ${address.href}`);
      return Reflect.construct(target, [NOWHERE], subclass);
    },
  });
}

/** Calls back when the page is about to be replaced by another document. */
export function onLeaving(callback: (event: Event, url: string) => void): void {
  (globalThis as { navigation?: EventTarget }).navigation?.addEventListener("navigate", (event) => {
    const { destination } = event as Event & { destination: { sameDocument: boolean; url: string } };
    if (!destination.sameDocument) callback(event, destination.url);
  });
}
