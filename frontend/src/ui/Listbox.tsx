import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useVirtualizer, useWidth } from "./virtual";

export interface Section<T> {
  heading?: ComponentChildren;
  subheading?: string;
  items: T[];
}

interface ListboxProps<T> {
  label: string;
  sections: Section<T>[];
  rowHeight: number;
  /** Makes a grid, with as many columns of at least this width as fit. */
  cellWidth?: number | undefined;
  selected: T | undefined;
  keyOf: (item: T) => string;
  /** What a screen reader says in place of a cell that leans on headings and signs, and the details that it adds. */
  nameOf?: (item: T) => string;
  describe?: (item: T) => string | undefined;
  /** Whether an item is one of several that have been picked, or undefined if it cannot be. */
  checked?: (item: T) => boolean | undefined;
  render: (item: T) => ComponentChildren;
  /** Called when the keyboard moves the selection. */
  onSelect: (item: T) => void;
  /** Called for a click or Enter. */
  onChoose: (item: T, event: MouseEvent | KeyboardEvent) => void;
}

/** A row has a heading, or the items from one position on. */
interface Row<T> {
  heading?: { kind: "heading" | "subheading"; content: ComponentChildren };
  items: T[];
  position: number;
  height: number;
}

const headingHeights = { heading: 30, subheading: 24 };

/** The item some steps from another, stopping at either end. */
export function step<T>(items: T[], from: T | undefined, by: number): T | undefined {
  const index = from === undefined ? -1 : items.indexOf(from);
  return items[Math.max(0, Math.min(items.length - 1, index + by))];
}

/** An ARIA listbox that draws only the rows in view, so its length costs nothing. */
export function Listbox<T>({ label, sections, rowHeight, cellWidth, selected, keyOf, nameOf, describe, checked, render, onSelect, onChoose }: ListboxProps<T>) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const width = useWidth(scroller);
  const columns = cellWidth ? Math.max(1, Math.floor(width / cellWidth)) : 1;
  const { rows, items } = useMemo(() => flatten(sections, columns, rowHeight), [sections, columns, rowHeight]);
  const virtualizer = useVirtualizer(scroller, rows, cellWidth ? 2 : 8);
  const selectedRow = selected === undefined ? -1 : rows.findIndex((row) => row.items.includes(selected));
  const selectedKey = selected && keyOf(selected);

  useLayoutEffect(() => {
    if (selectedRow >= 0) virtualizer.scrollToIndex(rows[selectedRow]?.position === 0 ? 0 : selectedRow);
    // oxlint-disable-next-line exhaustive-deps -- rows that move must not undo the reader's scrolling
  }, [selectedKey, columns]);
  // A grid is the whole screen, so the keys start in it.
  useLayoutEffect(() => void (cellWidth && scroller.current?.focus()), [cellWidth]);

  const vertically = (by: 1 | -1) => {
    if (selected === undefined || selectedRow < 0) return items[0];
    const column = rows[selectedRow]?.items.indexOf(selected) ?? 0;
    const row = by > 0 ? rows.find((other, index) => index > selectedRow && !other.heading) : rows.findLast((other, index) => index < selectedRow && !other.heading);
    return row ? (row.items[column] ?? row.items.at(-1)) : selected;
  };
  const onKeyDown = (event: KeyboardEvent) => {
    // Shift and an arrow is the stage's.
    if (event.altKey || event.metaKey || (event.shiftKey && event.key.startsWith("Arrow"))) return;
    const steps: Record<string, number> = { Home: -Infinity, End: Infinity, Enter: 0, ...(cellWidth ? { ArrowRight: 1, ArrowLeft: -1 } : {}) };
    const by = steps[event.key];
    const item = event.key === "ArrowDown" ? vertically(1) : event.key === "ArrowUp" ? vertically(-1) : by === undefined ? undefined : step(items, selected, by);
    if (item === undefined) return;
    event.preventDefault();
    if (by === 0) onChoose(item, event);
    else onSelect(item);
  };

  const visible = virtualizer.getVirtualItems();
  const active = visible.some(({ index }) => index === selectedRow) ? `${id}-selected` : undefined;
  const cells = visible.flatMap(({ index, start, size }) => {
    const row = rows[index];
    const place = { top: `${start}px`, height: `${size}px` };
    if (row?.heading) return <div key={index} class={`list-${row.heading.kind}`} aria-hidden="true" style={place}>{row.heading.content}</div>;
    return row?.items.map((item, column) => (
      <div
        key={`item ${keyOf(item)}`}
        id={item === selected ? active : undefined}
        role="option"
        aria-description={describe?.(item)}
        aria-selected={item === selected}
        aria-checked={checked?.(item)}
        aria-posinset={row.position + column + 1}
        aria-setsize={items.length}
        style={{ ...place, left: `${(100 * column) / columns}%`, width: `${100 / columns}%` }}
        onClick={(event) => onChoose(item, event)}
      >
        {nameOf && <span class="spoken">{nameOf(item)}</span>}
        <span class="cell" aria-hidden={nameOf && true}>{render(item)}</span>
      </div>
    ));
  });
  return (
    <div ref={scroller} class="listbox" role="listbox" aria-label={label} aria-activedescendant={active} hidden={items.length === 0} tabIndex={0} onKeyDown={onKeyDown}>
      <div role="presentation" style={{ height: `${virtualizer.getTotalSize()}px` }}>{cells}</div>
    </div>
  );
}

function flatten<T>(sections: Section<T>[], columns: number, height: number): { rows: Row<T>[]; items: T[] } {
  const rows: Row<T>[] = [];
  const items: T[] = [];
  for (const section of sections) {
    for (const kind of ["heading", "subheading"] as const) {
      if (section[kind]) rows.push({ heading: { kind, content: section[kind] }, items: [], position: items.length, height: headingHeights[kind] });
    }
    for (let at = 0; at < section.items.length; at += columns) {
      const cells = section.items.slice(at, at + columns);
      rows.push({ items: cells, position: items.length, height });
      items.push(...cells);
    }
  }
  return { rows, items };
}
