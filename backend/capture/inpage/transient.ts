// Tells a toast from a loader. Both go away after a while; a toast is what the page is there to
// show, and a loader is not.

import { intersect, pageBox, queryAll, roots, styleOf } from "./roots";
import { spinners } from "./media";

const BUSY_TEXT = /\b(loading|fetching|please wait)\b(?!.*\b(complete|done|finished|failed))|(\.\.\.|…)\s*$/i;
const BUSY_ELEMENT = `[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value]),
  [class*=loader i], [class*=loading i], [class*=spinner i], [class*=skeleton i], [class*=splash i],
  [id*=loader i], [id*=loading i], [id*=spinner i], [id*=splash i]`;
const TOAST = "[role=alert], [class*=toast i], [class*=snackbar i], [class*=notification i]";
const COVERING = 0.9;

/** What is on show: how often each text or image stands there, and how many signs of waiting. */
export interface Census {
  content: Map<string, number>;
  size: number;
  busy: number;
}

function isShown(element: Element): boolean {
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  const box = intersect(pageBox(element), new DOMRect(0, 0, scrollWidth, scrollHeight));
  return box.width > 1 && box.height > 1;
}

/** Whether an element lies in a sheet that hides the page or its own container. */
function isInOverlay(element: Element): boolean {
  for (let sheet: Element | null = element; sheet; sheet = sheet.parentElement) {
    const { position, backgroundColor } = styleOf(sheet);
    if ((position !== "fixed" && position !== "absolute") || backgroundColor === "rgba(0, 0, 0, 0)") continue;
    const parent = position === "absolute" ? (sheet as HTMLElement).offsetParent : null;
    const under = parent && parent !== document.body ? parent.getBoundingClientRect() : { width: innerWidth, height: innerHeight };
    const box = sheet.getBoundingClientRect();
    if (box.width >= COVERING * under.width && box.height >= COVERING * under.height) return true;
  }
  return false;
}

function busyElements(): Element[] {
  const hinted = queryAll(BUSY_ELEMENT).filter((element) => !element.closest(TOAST));
  return [...hinted, ...spinners].filter(isShown);
}

export function takeCensus(): Census {
  const census: Census = { content: new Map(), size: 0, busy: busyElements().length };
  const count = (item: string, element: Element) => {
    if (!isShown(element)) return;
    census.content.set(item, (census.content.get(item) ?? 0) + 1);
    census.size++;
    if (BUSY_TEXT.test(item) || isInOverlay(element)) census.busy++;
  };
  for (const root of roots()) {
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const { nodeValue, parentElement, parentNode } = texts.currentNode;
      const text = nodeValue?.trim();
      if (text) count(text, parentElement ?? (parentNode as ShadowRoot).host);
    }
  }
  for (const picture of queryAll("img, svg, canvas, video, input")) count(picture.localName + picture.getAttribute("src"), picture);
  return census;
}

export function looksBusy(): boolean {
  return busyElements().length > 0 || /\b(loading|please wait)\b/i.test(document.body?.innerText ?? "");
}

/** Whether all that happened between two moments is that something other than a loader left. */
export function onlyLostContent(earlier: Census, later: Census): boolean {
  if (earlier.size <= later.size || earlier.busy > later.busy) return false;
  return [...later.content].every(([item, count]) => count <= (earlier.content.get(item) ?? 0));
}

/** Whether what a play function brought about, such as "Copied!", has turned back by itself. */
export function reverted(beforePlay: Census, afterPlay: Census, last: Census): boolean {
  const same = (a: Census, b: Census) => a.size === b.size && [...a.content].every(([item, count]) => b.content.get(item) === count);
  return same(beforePlay, last) && !same(afterPlay, last) && afterPlay.busy <= last.busy;
}
