import { useLayoutEffect, useRef } from "preact/hooks";

/** Every shortcut. Key handling, tooltips and the help sheet all come from this table. */
export const shortcuts = {
  nextShot: { keys: ["ArrowDown"], label: "↓", help: "Next shot" },
  previousShot: { keys: ["ArrowUp"], label: "↑", help: "Previous shot" },
  nextRegion: { keys: ["j"], label: "J", help: "Next changed region" },
  previousRegion: { keys: ["k"], label: "K", help: "Previous changed region" },
  side: { keys: ["s"], label: "S", help: "Side by side" },
  overlay: { keys: ["d"], label: "D", help: "Overlay" },
  swipe: { keys: ["w"], label: "W", help: "Swipe" },
  onion: { keys: ["o"], label: "O", help: "Onion skin" },
  blink: { keys: ["b"], label: "B", help: "Blink" },
  motion: { keys: ["v"], label: "V", help: "Motion" },
  slide: { keys: ["[", "]"], label: "[ ]", help: "Move the slider, or blink by hand" },
  play: { keys: ["p"], label: "P", help: "Play or pause" },
  align: { keys: ["a"], label: "A", help: "Align rows" },
  explore: { keys: ["e"], label: "E", help: "Explore threshold" },
  colours: { keys: ["c"], label: "C", help: "Change the overlay's colours" },
  inspect: { keys: ["i"], label: "I", help: "Inspect pixels" },
  share: { keys: ["l"], label: "L", help: "Links and downloads" },
  history: { keys: ["f"], label: "F", help: "History and stability" },
  highlight: { keys: ["h"], label: "H", help: "Highlight changes" },
  zoomIn: { keys: ["+", "="], label: "+", help: "Zoom in" },
  zoomOut: { keys: ["-"], label: "−", help: "Zoom out" },
  fit: { keys: ["0"], label: "0", help: "Fit to width" },
  actualSize: { keys: ["1"], label: "1", help: "Actual size" },
  pan: { keys: ["Shift+ArrowLeft", "Shift+ArrowRight", "Shift+ArrowUp", "Shift+ArrowDown"], label: "⇧ arrows", help: "Pan, or move the inspected pixel" },
  pageDown: { keys: ["PageDown"], label: "PgDn", help: "Scroll the shot down" },
  pageUp: { keys: ["PageUp"], label: "PgUp", help: "Scroll the shot up" },
  accept: { keys: ["y"], label: "Y", help: "Accept" },
  reject: { keys: ["n"], label: "N", help: "Reject" },
  acceptGroup: { keys: ["q"], label: "Q", help: "Accept the shot's group" },
  rejectGroup: { keys: ["r"], label: "R", help: "Reject the shot's group" },
  undo: { keys: ["u"], label: "U", help: "Undo the last verdict" },
  mark: { keys: ["m"], label: "M", help: "Select the shot, or not" },
  markAll: { keys: ["*"], label: "*", help: "Select every listed change" },
  unmark: { keys: ["Escape"], label: "Esc", help: "Clear the selection" },
  grid: { keys: ["g"], label: "G", help: "Grid of shots" },
  swap: { keys: ["x"], label: "X", help: "Swap base and head" },
  search: { keys: ["/"], label: "/", help: "Search" },
  theme: { keys: ["t"], label: "T", help: "Switch theme" },
  help: { keys: ["?"], label: "?", help: "Keyboard shortcuts" },
} satisfies Record<string, { keys: string[]; label: string; help: string }>;

export type Action = keyof typeof shortcuts;

export function tooltip(action: Action): string {
  return `${shortcuts[action].help} (${shortcuts[action].label})`;
}

/** Binds actions for as long as the component is shown. */
export function useShortcuts(handlers: Partial<Record<Action, (event: KeyboardEvent) => void>>): void {
  const latest = useRef(handlers);
  latest.current = handlers;
  useLayoutEffect(() => {
    const listen = (event: KeyboardEvent) => {
      const action = actionOf(event);
      const handler = action && latest.current[action];
      if (!handler) return;
      event.preventDefault();
      handler(event);
    };
    addEventListener("keydown", listen);
    return () => removeEventListener("keydown", listen);
  }, []);
}

function actionOf(event: KeyboardEvent): Action | undefined {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return undefined;
  if (document.querySelector("dialog[open]")) return undefined;
  const printable = event.key.length === 1;
  if (event.target instanceof HTMLSelectElement) return undefined;
  // A held key must not judge shots faster than they can be seen.
  if (event.repeat && [shortcuts.accept, shortcuts.reject, shortcuts.acceptGroup, shortcuts.rejectGroup].some(({ keys }) => keys.includes(event.key.toLowerCase()))) return undefined;
  if (printable && event.target instanceof HTMLInputElement && !["range", "checkbox"].includes(event.target.type)) return undefined;
  const key = printable ? event.key.toLowerCase() : `${event.shiftKey ? "Shift+" : ""}${event.key}`;
  return (Object.keys(shortcuts) as Action[]).find((action) => shortcuts[action].keys.includes(key));
}
