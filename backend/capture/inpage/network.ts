// The page's side of the network: what it starts, and what Go cannot see.

import { type Realm, wrap } from "./native";
import { note } from "./notes";
import { holdUntil } from "./pending";

const FIRST_MESSAGE_MS = 1000;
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
  // A stream never ends, and nothing says whether it will speak.
  for (const name of ["WebSocket", "EventSource"] as const) {
    const Stream: new (...args: never[]) => EventTarget = realm[name];
    Reflect.set(realm, name, new Proxy(Stream, {
      construct(target, args, subclass) {
        const stream: EventTarget = Reflect.construct(target, args, subclass);
        holdUntil(stream, ["message", "error", "close"], FIRST_MESSAGE_MS);
        return stream;
      },
    }));
  }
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
