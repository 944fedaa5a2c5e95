import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { useShortcuts } from "../shortcuts";
import { step } from "../ui/Listbox";
import { number } from "../wording";

const rowsPerPress = 30;

/** The first few rows of a card, and a button for more. */
export function Rows<T>({ items, first, render }: { items: T[]; first: number; render: (item: T) => ComponentChildren }) {
  const [limit, setLimit] = useState(first);
  const rest = items.length - limit;
  return (
    <>
      {items.slice(0, limit).map(render)}
      {rest > 0 && <button type="button" class="row more" onClick={() => setLimit(limit + rowsPerPress)}>Show {number(Math.min(rest, rowsPerPress))} more</button>}
    </>
  );
}

/** Lets the keys that move between shots move between the page's rows. */
export function useRowKeys(): void {
  const move = (by: number) => step([...document.querySelectorAll<HTMLElement>(":is(a, button).row")], document.activeElement as HTMLElement, by)?.focus();
  useShortcuts({ nextShot: () => move(1), previousShot: () => move(-1) });
}
