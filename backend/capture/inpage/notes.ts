// What a reviewer may want to know about a shot.

import { describe } from "./host";
import type { Realm } from "./native";

export interface Note {
  kind: string;
  text: string;
}

const MAX_NOTES = 50;
let notes: Note[] = [];

export function note(kind: string, text: string): void {
  if (notes.length < MAX_NOTES && !notes.some((n) => n.text === text)) notes.push({ kind, text });
}

export function takeNotes(): Note[] {
  const taken = notes;
  notes = [];
  return taken;
}

export function noteErrors(realm: Realm): void {
  realm.addEventListener("error", (event) => note("error", describe(event.error ?? event.message)));
  realm.addEventListener("unhandledrejection", (event) => note("error", describe(event.reason)));
  realm.open = (url) => {
    note("dialog", `blocked a new window: ${url ?? ""}`);
    return null;
  };
  realm.print = () => note("dialog", "dismissed print");
}

/** A short selector by which a person can find the element. */
export function nameOf(element: Element): string {
  const firstClass = element.classList[0];
  return element.localName + (element.id ? `#${element.id}` : firstClass ? `.${firstClass}` : "");
}
