// As much of WASI as Go's runtime needs in a module that has no files, arguments or timers.
const success = 0;
const badDescriptor = 8;
const notSupported = 52;

export function wasi(memory: () => ArrayBuffer, log: (text: string) => void): WebAssembly.ModuleImports {
  const view = () => new DataView(memory());
  const bytes = (at: number, size: number) => new Uint8Array(memory(), at >>> 0, size);
  const setCount = (at: number, value: number) => {
    view().setUint32(at >>> 0, value, true);
    return success;
  };
  const none = (count: number, size: number) => setCount(count, 0) | setCount(size, 0);
  const calls: WebAssembly.ModuleImports = {
    args_sizes_get: none,
    environ_sizes_get: none,
    args_get: () => success,
    environ_get: () => success,
    sched_yield: () => success,
    poll_oneoff: (_in: number, _out: number, _count: number, events: number) => setCount(events, 0),
    fd_prestat_get: () => badDescriptor,
    clock_time_get: (_clock: number, _precision: bigint, at: number) => {
      view().setBigUint64(at >>> 0, BigInt(Math.round((performance.timeOrigin + performance.now()) * 1000)) * 1000n, true);
      return success;
    },
    random_get: (at: number, size: number) => {
      crypto.getRandomValues(bytes(at, size));
      return success;
    },
    fd_write: (_descriptor: number, vectors: number, count: number, written: number) => {
      let total = 0;
      for (let at = vectors >>> 0; count-- > 0; at += 8) {
        const size = view().getUint32(at + 4, true);
        log(new TextDecoder().decode(bytes(view().getUint32(at, true), size)));
        total += size;
      }
      return setCount(written, total);
    },
    proc_exit: (code: number) => {
      throw new Error(`exit status ${code}`);
    },
  };
  return new Proxy(calls, { get: (known, name: string) => known[name] ?? (() => notSupported) });
}
