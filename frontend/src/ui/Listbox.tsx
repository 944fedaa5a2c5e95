import { elementScroll, observeElementOffset, observeElementRect, Virtualizer } from "@tanstack/virtual-core";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useMemo, useReducer, useRef, useState } from "preact/hooks";

export interface Section<T> {
  heading?: ComponentChildren;
  items: T[];
}

interface ListboxProps<T> {
  label: string;
  sections: Section<T>[];
  rowHeight: number;
  selected: T | undefined;
  keyOf: (item: T) => string;
  nameOf?: (item: T) => string;
  render: (item: T) => ComponentChildren;
  /** Called when the keyboard moves the selection. */
  onSelect: (item: T) => void;
  /** Called for a click or Enter. */
  onChoose: (item: T) => void;
}

type Row<T> = { heading: ComponentChildren } | { item: T; position: number };

const headingHeight = 30;

/** The item some steps from another, stopping at either end. */
export function step<T>(items: T[], from: T | undefined, by: number): T | undefined {
  const index = from === undefined ? -1 : items.indexOf(from);
  return items[Math.max(0, Math.min(items.length - 1, index + by))];
}

/** An ARIA listbox that draws only the rows in view, so its length costs nothing. */
export function Listbox<T>({ label, sections, rowHeight, selected, keyOf, nameOf, render, onSelect, onChoose }: ListboxProps<T>) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const { rows, items } = useMemo(() => flatten(sections), [sections]);
  const virtualizer = useVirtualizer(scroller, rows, rowHeight);
  const selectedRow = rows.findIndex((row) => "item" in row && row.item === selected);
  const selectedKey = selected && keyOf(selected);

  useLayoutEffect(() => {
    if (selectedRow >= 0) virtualizer.scrollToIndex(selected === items[0] ? 0 : selectedRow);
    // oxlint-disable-next-line exhaustive-deps -- rows that move must not undo the reader's scrolling
  }, [selectedKey]);

  const onKeyDown = (event: KeyboardEvent) => {
    const by = { ArrowDown: 1, ArrowUp: -1, Home: -Infinity, End: Infinity, Enter: 0 }[event.key];
    const item = by === undefined ? undefined : step(items, selected, by);
    if (item === undefined) return;
    event.preventDefault();
    (by === 0 ? onChoose : onSelect)(item);
  };

  const visible = virtualizer.getVirtualItems();
  const active = visible.some(({ index }) => index === selectedRow) ? `${id}-${selectedRow}` : undefined;
  return (
    <div ref={scroller} class="listbox" role="listbox" aria-label={label} aria-activedescendant={active} tabIndex={0} onKeyDown={onKeyDown}>
      <div role="presentation" style={{ height: `${virtualizer.getTotalSize()}px` }}>
        {visible.map(({ index, start, size }) => {
          const row = rows[index];
          const style = { top: `${start}px`, height: `${size}px` };
          if (!row) return null;
          if (!("item" in row)) {
            return <div key={index} class="list-heading" aria-hidden="true" style={style}>{row.heading}</div>;
          }
          return (
            <div
              key={keyOf(row.item)}
              id={`${id}-${index}`}
              role="option"
              aria-label={nameOf?.(row.item)}
              aria-selected={index === selectedRow}
              aria-posinset={row.position}
              aria-setsize={items.length}
              style={style}
              onClick={() => onChoose(row.item)}
            >
              {render(row.item)}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function flatten<T>(sections: Section<T>[]): { rows: Row<T>[]; items: T[] } {
  const rows: Row<T>[] = [];
  const items: T[] = [];
  for (const section of sections) {
    if (section.heading) rows.push({ heading: section.heading });
    for (const item of section.items) rows.push({ item, position: items.push(item) });
  }
  return { rows, items };
}

function useVirtualizer<T>(scroller: { current: HTMLDivElement | null }, rows: Row<T>[], rowHeight: number) {
  const [, redraw] = useReducer<number, void>((n) => n + 1, 0);
  const options = useMemo(
    () => ({
      count: rows.length,
      estimateSize: (index: number) => ("heading" in (rows[index] ?? {}) ? headingHeight : rowHeight),
      // A new function here is what makes the virtualizer measure new rows.
      getItemKey: (index: number) => index,
      getScrollElement: () => scroller.current,
      onChange: () => redraw(),
      overscan: 8,
      observeElementRect,
      observeElementOffset,
      scrollToFn: elementScroll,
    }),
    [rows, rowHeight, scroller],
  );
  const [virtualizer] = useState(() => new Virtualizer<HTMLDivElement, Element>(options));
  virtualizer.setOptions(options);
  // oxlint-disable no-underscore-dangle -- these are the library's hooks for framework adapters
  useLayoutEffect(() => virtualizer._didMount(), [virtualizer]);
  useLayoutEffect(() => virtualizer._willUpdate());
  return virtualizer;
}
