// Every document and shadow root of the page, closed ones and frames included, and a count of
// the changes in them.

import { type Realm, wrap } from "./native";

export type Root = Document | ShadowRoot;

const known = new Set<WeakRef<Root>>();
const seen = new WeakSet<Root>();
const shadows = new WeakMap<Element, ShadowRoot>();
const listeners: [string, (event: Event) => void][] = [];
let count = 0;
const observer = new MutationObserver(changed);

/** Counts something that may have changed the picture. */
export function changed(): void {
  count++;
}

export function changes(): number {
  if (observer.takeRecords().length > 0) changed();
  return count;
}

/** Listens in every root, since few events cross a shadow boundary. Call it before any is added. */
export function onEvent(types: string[], listener: (event: Event) => void): void {
  for (const type of types) listeners.push([type, listener]);
}
onEvent(["focusin", "focusout", "load", "error", "input", "toggle"], changed);

function add(root: Root): void {
  if (seen.has(root)) return;
  seen.add(root);
  known.add(new WeakRef(root));
  if (root.nodeType !== Node.DOCUMENT_NODE) shadows.set((root as ShadowRoot).host, root as ShadowRoot);
  observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  for (const [type, listener] of listeners) root.addEventListener(type, listener, true);
}

export function watchRoots(realm: Realm): void {
  wrap(realm.Element.prototype, "attachShadow", (call) => {
    const root: ShadowRoot = call();
    add(root);
    return root;
  });
}

export const watchDocument: (document: Document) => void = add;

/** Finds the shadow roots that were declared in markup. */
export function discoverRoots(root: Root = document): void {
  for (const element of root.querySelectorAll("*")) {
    const inner = innerRoot(element);
    if (!inner) continue;
    add(inner);
    discoverRoots(inner);
  }
}

export function shadowOf(element: Element): ShadowRoot | null {
  return shadows.get(element) ?? element.shadowRoot;
}

/** An element's shadow root or, for a frame of this origin, its document. */
export function innerRoot(element: Element): Root | null {
  return shadowOf(element) ?? (element as HTMLIFrameElement).contentDocument ?? null;
}

/** The roots that are part of the page now. */
export function roots(): Root[] {
  const live: Root[] = [];
  for (const reference of known) {
    const root = reference.deref();
    if (!root) known.delete(reference);
    else if (root.isConnected && (root.ownerDocument ?? root).defaultView) live.push(root);
  }
  return live;
}

export function queryAll<E extends Element = HTMLElement>(selector: string): E[] {
  return roots().flatMap((root) => [...root.querySelectorAll<E>(selector)]);
}

/** Like queryAll, for a selector that a user wrote. */
export function select(selector: string): Element[] {
  try {
    return queryAll(selector);
  } catch {
    throw new Error(`${JSON.stringify(selector)} is not a valid CSS selector`);
  }
}

export function focused(): Element | null {
  let element = document.activeElement;
  for (let inner; element && (inner = innerRoot(element)?.activeElement); ) element = inner;
  return element;
}

export function styleOf(element: Element, pseudo?: string): CSSStyleDeclaration {
  return getComputedStyle(element, pseudo);
}

/** An element's box in the top page's coordinates. */
export function pageBox(element: Element): DOMRect {
  const box = element.getBoundingClientRect();
  const frame = element.ownerDocument.defaultView?.frameElement;
  if (!frame) return new DOMRect(box.x + scrollX, box.y + scrollY, box.width, box.height);
  const outer = pageBox(frame);
  const style = styleOf(frame);
  const x = outer.x + frame.clientLeft + parseFloat(style.paddingLeft) + box.x;
  const y = outer.y + frame.clientTop + parseFloat(style.paddingTop) + box.y;
  return intersect(new DOMRect(x, y, box.width, box.height), outer);
}

export function intersect(a: DOMRect, b: DOMRect): DOMRect {
  const [x, y] = [Math.max(a.left, b.left), Math.max(a.top, b.top)];
  return new DOMRect(x, y, Math.max(0, Math.min(a.right, b.right) - x), Math.max(0, Math.min(a.bottom, b.bottom) - y));
}
