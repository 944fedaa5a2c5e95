// The browser's own clock and scheduling, taken before the page or the virtual clock replaces them.

export type Realm = Window & typeof globalThis;

const { Promise: NativePromise, MessageChannel } = globalThis;
const setRealTimeout = setTimeout.bind(globalThis);
const clearRealTimeout = clearTimeout.bind(globalThis);
const requestRealFrame = globalThis.requestAnimationFrame?.bind(globalThis);

export const realNow = performance.now.bind(performance);

export function deferred<T = void>() {
  let resolve!: (value: T) => void;
  const promise = new NativePromise<T>((r) => (resolve = r));
  return { promise, resolve };
}

/** Waits for a promise for at most `ms` of real time, and reports whether it settled. */
export function within(ms: number, promise?: PromiseLike<unknown>): Promise<boolean> {
  const outcome = deferred<boolean>();
  const timer = setRealTimeout(() => outcome.resolve(false), ms);
  const settled = () => {
    clearRealTimeout(timer);
    outcome.resolve(true);
  };
  promise?.then(settled, settled);
  return outcome.promise;
}

const { port1, port2 } = new MessageChannel();
const post = port2.postMessage.bind(port2);
const waiting: (() => void)[] = [];
port1.addEventListener("message", () => waiting.shift()?.());
port1.start();

/** Lets every queued microtask and message run. */
export function task(): Promise<void> {
  return new NativePromise((resolve) => {
    waiting.push(resolve);
    post(0);
  });
}

/** Waits for a real frame, in which observers and animation events are delivered. */
export async function frame(): Promise<void> {
  await within(1000, new NativePromise(requestRealFrame));
  await task();
}

// oxlint-disable-next-line typescript/no-explicit-any -- a wrapper takes whatever the wrapped function does
export type Method = (this: any, ...args: any[]) => any;

/** Replaces a method, if this browser has it. `call` runs the original with the same arguments. */
export function wrap<Self>(
  owner: Self | undefined,
  name: string,
  around: (call: () => ReturnType<Method>, self: Self, args: Parameters<Method>) => unknown,
): void {
  const methods = owner as Record<string, Method> | undefined;
  const original = methods?.[name];
  if (!methods || typeof original !== "function") return;
  methods[name] = new Proxy(original, {
    apply: (target, self: Self, args) => around(() => Reflect.apply(target, self, args), self, args),
  });
}

/** Replaces the getter or the setter of a property. `make` is given the original. */
export function wrapAccessor(owner: object, name: string, kind: "get" | "set", make: (original: Method) => Method): void {
  const original = Object.getOwnPropertyDescriptor(owner, name)?.[kind];
  if (original) Object.defineProperty(owner, name, { [kind]: make(original) });
}
