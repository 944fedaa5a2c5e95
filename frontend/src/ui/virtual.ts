// What a list needs to know to draw only the rows in view.
import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import { useLayoutEffect, useMemo, useReducer, useState } from "preact/hooks";

type Scroller = { current: HTMLDivElement | null };

export function useWidth(scroller: Scroller): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    // The outer width does not depend on whether the rows need a scrollbar.
    const measure = () => setWidth(scroller.current?.offsetWidth ?? 0);
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    if (scroller.current) observer.observe(scroller.current);
    measure();
    return () => observer.disconnect();
  }, [scroller]);
  return width;
}

export function useVirtualizer(scroller: Scroller, rows: { height: number }[], overscan: number) {
  const [, redraw] = useReducer<number, void>((n) => n + 1, 0);
  const options = useMemo(
    () => ({
      count: rows.length,
      estimateSize: (index: number) => rows[index]?.height ?? 0,
      // A new function here is what makes the virtualizer measure new rows.
      getItemKey: (index: number) => index,
      getScrollElement: () => scroller.current,
      onChange: () => redraw(),
      overscan,
      observeElementRect,
      observeElementOffset,
      scrollToFn: elementScroll,
    }),
    [rows, overscan, scroller],
  );
  const [virtualizer] = useState(() => new Virtualizer<HTMLDivElement, Element>(options));
  virtualizer.setOptions(options);
  // oxlint-disable no-underscore-dangle -- these are the library's hooks for framework adapters
  useLayoutEffect(() => virtualizer._didMount(), [virtualizer]);
  useLayoutEffect(() => virtualizer._willUpdate());
  return virtualizer;
}
