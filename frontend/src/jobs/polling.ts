import { useLayoutEffect, useRef, useState } from "preact/hooks";

const retryMs = 2000;

export interface Polled<T> {
  /** The last answer, which outlasts an error. */
  value?: T;
  error?: unknown;
  /** Asks now, and drops the answer to any earlier question. */
  refresh: () => void;
}

/** Loads again and again while the page is visible. The pause after each answer is in milliseconds; with none, it stops. */
export function usePoll<T>(load: () => Promise<T>, pause: (value: T) => number | undefined): Polled<T> {
  const [state, setState] = useState<Omit<Polled<T>, "refresh">>({});
  const [turn, setTurn] = useState(0);
  const latest = useRef({ load, pause });
  latest.current = { load, pause };
  useLayoutEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    let timer: number | undefined;
    const whenVisible = () => (document.hidden ? document.addEventListener("visibilitychange", whenVisible, { once: true, signal }) : void ask());
    const ask = async () => {
      let wait: number | undefined = retryMs;
      try {
        const value = await latest.current.load();
        if (!signal.aborted) setState({ value });
        wait = latest.current.pause(value);
      } catch (error) {
        if (!signal.aborted) setState((last) => ({ ...last, error }));
      }
      if (!signal.aborted && wait !== undefined) timer = setTimeout(whenVisible, wait);
    };
    void ask();
    return () => {
      controller.abort();
      clearTimeout(timer);
    };
  }, [turn]);
  return { ...state, refresh: () => setTurn((last) => last + 1) };
}
