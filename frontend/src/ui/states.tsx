// What stands in for content that is loading, absent or broken.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { messageOf, type Problem, problemOf } from "../problem";
import { Copyable } from "./Copyable";
import { Icon, type IconName } from "./Icon";

export function Loading({ children }: { children: string }) {
  return (
    <div class="state loading" role="status">
      <span class="spinner" />
      {children}
    </div>
  );
}

interface NoticeProps extends Problem {
  icon?: IconName;
  children?: ComponentChildren;
}

/** Without an icon of its own, a notice is an error. */
export function Notice({ icon, title, advice, detail, command, snippet, children }: NoticeProps) {
  return (
    <div class="state" role={icon ? "status" : "alert"}>
      <span class="state-icon" data-icon={icon ?? "alert"}>
        <Icon name={icon ?? "alert"} />
      </span>
      <h2>{title}</h2>
      {detail && <pre class="detail">{detail}</pre>}
      <p>{advice}</p>
      {command && <Copyable command text={command} />}
      {snippet && <Copyable text={snippet} />}
      {children}
    </div>
  );
}

/** Runs what a button asks for, and remembers why it failed. */
export function useDeed() {
  const [state, setState] = useState<{ busy?: boolean; failure?: string }>({});
  const run = (deed: () => Promise<unknown>) => {
    if (state.busy) return;
    setState({ busy: true });
    deed().then(
      () => setState({}),
      (error: unknown) => setState({ failure: messageOf(error) }),
    );
  };
  return { ...state, run };
}

export interface Loaded<T> {
  value?: T;
  problem?: Problem;
}

/** Runs load again whenever the key changes, and never returns an earlier key's answer. */
export function useLoad<T>(key: string, load: (signal: AbortSignal) => Promise<T>): Loaded<T> {
  const [state, setState] = useState<Loaded<T> & { key?: string }>({});
  useLayoutEffect(() => {
    const controller = new AbortController();
    const settle = (loaded: Loaded<T>) => controller.signal.aborted || setState({ key, ...loaded });
    load(controller.signal).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ problem: problemOf(error) }),
    );
    return () => {
      controller.abort();
      setState({});
    };
    // oxlint-disable-next-line exhaustive-deps -- the key stands for all that load reads
  }, [key]);
  return state.key === key ? state : {};
}
