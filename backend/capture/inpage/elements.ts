// Records the elements that a shot shows, from which backend/cause tells why two shots differ.
// docs/causes.md describes the record.

import { childrenOf } from "./extent";
import type { Clip } from "./host";
import type { Box } from "./masks";
import { basicsOf, type Paint, paintOf } from "./paint";
import { Addresses, canvasDigest, shapeDigest } from "./pictures";
import { shadowOf, styleOf } from "./roots";
import { common, isAbove, isClear, isOpaque, overlap, type Rect, shifted, shownStart, textBox, within } from "./sight";

const MAX_ENTRIES = 30_000;
const { stringify } = JSON;
/** Their children are not painted. */
const LEAVES = new Set("img canvas video audio embed object input textarea select progress meter".split(" "));
const UNPAINTED = new Set("defs symbol clipPath mask pattern marker filter linearGradient radialGradient title desc metadata style script".split(" "));
const TYPED = /^(text|search|email|url|tel|number|button|submit|reset|date|time|month|week|datetime-local|textarea)$/;

interface Entry {
  parent: number;
  tag: string;
  /** The entry of the element whose shadow tree it is in. */
  host?: number | undefined;
  id?: string | undefined;
  class?: string | undefined;
  box: number[];
  style?: number;
  text?: string | undefined;
  image?: string | undefined;
  /** Its content is not known. */
  opaque?: boolean;
  /** It is masked or out of sight, so only its place is recorded. */
  hidden?: boolean;
}

/** What an element's ancestors do to it. */
interface Context {
  parent: number;
  /** From its frame's coordinates to the picture's. */
  offset: { x: number; y: number };
  clips: { flow: Rect; absolute: Rect; fixed: Rect };
  /** The plain colour behind it, if that is what is there. */
  ground: string;
  /** It may lie over other elements; it may be cut by a shape; it is blurred. */
  lifted: boolean;
  shaped: boolean;
  blurred: boolean;
  item: boolean;
  shape: boolean;
}

/** An element that hides what lies under it, and the entries inside it. */
interface Cover {
  element: Element;
  box: Rect;
  from: number;
  to: number;
}

export interface Elements {
  styles: string;
  elements: string;
  urls: string[];
}

const round = (length: number) => Math.round(length * 100) / 100;
const boxOf = (r: Rect) => [round(r.left), round(r.top), round(r.right - r.left), round(r.bottom - r.top)];
const tidy = (text: string) => text.replaceAll(/\s+/g, " ").trim() || undefined;
const isText = (node: Node): node is Text => node.nodeType === Node.TEXT_NODE;

class Recorder {
  readonly entries: Entry[] = [];
  readonly styles = new Map<string, number>();
  readonly addresses = new Addresses();
  readonly #hosts = new Map<Node, number>();
  readonly #covers: Cover[] = [];
  readonly #texts: { at: number; holder: Element; box: Rect; context: Context; blends: boolean }[] = [];

  constructor(readonly masks: Rect[]) {}

  visit(element: Element, outer: Context): void {
    const tag = element.localName;
    const style = styleOf(element);
    if (style.display === "none" || (outer.shape && UNPAINTED.has(tag)) || this.entries.length >= MAX_ENTRIES) return;
    const basics = basicsOf(style);
    if (basics.opacity === "0") return;
    const { position } = basics;
    const box = shifted(element.getBoundingClientRect(), outer.offset);
    const clip = outer.clips[position === "absolute" || position === "fixed" ? position : "flow"];
    const at = this.entries.length;
    const entry: Entry = { parent: outer.parent, tag, box: boxOf(box) };
    this.entries.push(entry);
    const seen = common(box, clip);
    const sized = box.right > box.left && box.bottom > box.top && at > 0 && tag !== "body";
    if (sized && (seen.right < seen.left || seen.bottom < seen.top || this.masks.some((mask) => within(seen, mask, 0)))) {
      entry.hidden = true;
      return;
    }
    entry.id = element.getAttribute("data-testid") || element.getAttribute("id") || undefined;
    entry.class = element.getAttribute("class") || undefined;
    if (this.#hosts.size > 0) entry.host = this.#hosts.get(element.getRootNode());
    const shadow = shadowOf(element);
    if (shadow) this.#hosts.set(shadow, at);

    const children = this.#shownChildren(element, style);
    const text = LEAVES.has(tag) || children.some(isText);
    const paint = paintOf(element, style, basics, { text, item: outer.item, shape: outer.shape });
    const inner = this.#within(element, style, paint, box, clip, { ...outer, parent: at });
    if (basics.visibility === "visible") this.#content(element, entry, style, paint, box, inner);
    entry.style = this.#number(paint);

    const plain = !LEAVES.has(tag) && !inner.shape;
    if (plain) this.#pseudo(element, "::before", box, inner);
    for (let i = 0; i < children.length; i++) {
      const child = children[i] as Node;
      if (child.nodeType === Node.ELEMENT_NODE) this.visit(child as Element, inner);
      if (!isText(child)) continue;
      // A framework makes several nodes of one sentence.
      const run = [child];
      while (children[i + 1]?.nodeType === Node.TEXT_NODE) run.push(children[++i] as Text);
      this.#run(run, element, style, paint, inner);
    }
    if (plain) this.#pseudo(element, "::after", box, inner);
    const fills = isOpaque(paint["background-color"]) || paint["background-image"] !== "none" || entry.image !== undefined;
    if (fills && !outer.shape && (inner.lifted || outer.item) && basics.visibility === "visible") this.#covers.push({ element, box: seen, from: at, to: this.entries.length });
  }

  #shownChildren(element: Element, style: CSSStyleDeclaration): Node[] {
    if (LEAVES.has(element.localName) || style.contentVisibility === "hidden") return [];
    if (element.localName === "iframe") return [(element as HTMLIFrameElement).contentDocument?.documentElement].filter((root) => !!root);
    const children = [...childrenOf(element)].filter((node) => node.nodeType !== Node.COMMENT_NODE);
    return element.matches("details:not([open])") ? children.filter((node) => node.nodeName === "SUMMARY").slice(0, 1) : children;
  }

  #within(element: Element, style: CSSStyleDeclaration, paint: Paint, box: Rect, clip: Rect, inner: Context): Context {
    const tag = element.localName;
    const transformed = paint.transform !== "none" || (!inner.shape && paint.translate !== "none");
    let flow = clip;
    const viewports = tag === "html" || (tag === "body" && styleOf(element.ownerDocument.documentElement).overflow === "visible");
    if (!viewports && (paint.overflow !== "visible" || /paint|strict|content/.test(style.contain)) && (paint.display !== "inline" || tag === "svg") && paint.display !== "contents") {
      flow = common(clip, box);
    }
    const { absolute, fixed } = inner.clips;
    inner.clips = { flow, absolute: paint.position === "static" && !transformed ? absolute : flow, fixed: transformed ? flow : fixed };
    if (tag === "iframe") {
      inner.offset = { x: box.left + element.clientLeft + parseFloat(style.paddingLeft), y: box.top + element.clientTop + parseFloat(style.paddingTop) };
      flow = common(clip, box);
      inner.clips = { flow, absolute: flow, fixed: flow };
    }
    const colour = paint["background-color"];
    if (colour !== undefined && paint["background-image"] !== "none") inner.ground = "";
    else if (colour !== undefined && !isClear(colour)) inner.ground = colour;
    inner.lifted ||= paint.position !== "static" || transformed || paint.margin?.includes("-") === true;
    inner.shaped ||= paint["clip-path"] !== "none" || paint["mask-image"] !== "none" || (paint.position !== "static" && style.getPropertyValue("clip") !== "auto");
    inner.blurred ||= /blur|opacity\(0\)/.test(paint.filter ?? "") || Number(paint.opacity) < 0.05;
    inner.item = /flex|grid/.test(paint.display) || (paint.display === "contents" && inner.item);
    inner.shape = tag === "svg" || (inner.shape && tag !== "foreignObject");
    return inner;
  }

  /** Records what an element shows of its own: a picture, a control's state or its value. */
  #content(element: Element, entry: Entry, style: CSSStyleDeclaration, paint: Paint, box: Rect, inner: Context): void {
    const tag = element.localName;
    const control = element as HTMLInputElement;
    if (inner.shape) entry.image = shapeDigest(element);
    else if (tag === "img") entry.image = (element as HTMLImageElement).naturalWidth > 0 ? this.addresses.refer((element as HTMLImageElement).currentSrc) : "none";
    else if (tag === "canvas") entry.image = canvasDigest(element as HTMLCanvasElement);
    if (/^(video|embed|object)$/.test(tag) || (tag === "canvas" && !entry.image) || (tag === "iframe" && !(element as HTMLIFrameElement).contentDocument)) entry.opaque = true;
    if (paint.overflow !== "visible" && !inner.shape && tag !== "html" && !LEAVES.has(tag)) paint.scroll = `${round(element.scrollLeft)}px ${round(element.scrollTop)}px`;
    if (tag === "td" || tag === "th") paint.span = `${(element as HTMLTableCellElement).colSpan}×${(element as HTMLTableCellElement).rowSpan}`;
    if (tag === "progress" || tag === "meter" || (tag === "input" && /^(range|color)$/.test(control.type))) paint.value = String(control.value);
    if (tag !== "input" && tag !== "textarea" && tag !== "select") return;

    paint.disabled = String(control.disabled);
    if (control.type === "checkbox" || control.type === "radio") paint.checked = control.indeterminate ? "mixed" : String(control.checked);
    let text = control.type === "password" ? "•".repeat(control.value.length) : TYPED.test(control.type) ? control.value : "";
    if (tag === "select") text = (element as HTMLSelectElement).selectedOptions[0]?.label ?? "";
    if (element.matches(":placeholder-shown")) {
      const placeholder = styleOf(element, "::placeholder");
      paint["placeholder-color"] = placeholder.color;
      text = placeholder.opacity === "0" || isClear(placeholder.color) ? "" : control.placeholder;
    }
    // Which part of a longer value is in view cannot be told.
    if (element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 4) entry.opaque = true;
    else if (tidy(text)) this.#text(within(box, inner.clips.flow, 0) ? text : "", element, box, style, paint, inner);
  }

  #run(nodes: Text[], element: Element, style: CSSStyleDeclaration, paint: Paint, context: Context): void {
    const fits = (box: Rect) => within(shifted(box, context.offset), context.clips.flow, parseFloat(style.fontSize));
    let [text, cut] = ["", false];
    let whole: Rect | undefined;
    for (const node of nodes) {
      const box = node.data.trim() === "" ? undefined : textBox(node);
      if (box && box.right > box.left) {
        whole = whole ? { left: Math.min(whole.left, box.left), top: Math.min(whole.top, box.top), right: Math.max(whole.right, box.right), bottom: Math.max(whole.bottom, box.bottom) } : box;
        if (cut) continue;
        cut = !fits(box);
        text += cut ? `${shownStart(node, fits).trimEnd()}…` : node.data;
      } else if (!box && !cut) text += " ";
    }
    const holder = nodes[0]?.parentElement ?? element;
    if (whole) this.#text(text, holder, common(shifted(whole, context.offset), context.clips.flow), style, paint, context);
  }

  #text(text: string, holder: Element, box: Rect, style: CSSStyleDeclaration, paint: Paint, context: Context): void {
    const fill = context.shape ? style.fill : style.webkitTextFillColor;
    const clear = (fill === "none" || isClear(fill)) && paint["background-clip"] !== "text";
    if (paint.visibility !== "visible" || clear || box.right <= box.left || box.bottom <= box.top || parseFloat(style.fontSize) < 2) return;
    const legible = !context.blurred && style.getPropertyValue("-webkit-text-security") === "none" && !this.masks.some((mask) => overlap(mask, box));
    const entry: Entry = { parent: context.parent, tag: "#text", box: boxOf(box), text: legible ? tidy(text) : undefined };
    if (entry.text === undefined) entry.opaque = true;
    else this.#texts.push({ at: this.entries.length, holder, box, context, blends: fill === context.ground });
    this.entries.push(entry);
  }

  /** A pseudo-element cannot be measured. One in the flow is given its host's box. */
  #pseudo(host: Element, name: string, hostBox: Rect, outer: Context): void {
    const style = styleOf(host, name);
    const { content } = style;
    if (content === "none" || content === "normal" || style.display === "none" || style.opacity === "0") return;
    const paint = paintOf(undefined, style, basicsOf(style), { text: content !== '""', item: outer.item, shape: false });
    let box = hostBox;
    if (paint.position === "absolute" || paint.position === "fixed") {
      const container = styleOf(host).position === "static" ? (host as HTMLElement).offsetParent : host;
      const origin = paint.position === "absolute" && container ? shifted(container.getBoundingClientRect(), outer.offset) : outer.clips.fixed;
      const px = (...values: string[]) => values.reduce((sum, value) => sum + (parseFloat(value) || 0), 0);
      const padded = style.boxSizing === "border-box" ? 0 : 1;
      const width = px(style.width) + padded * px(style.paddingLeft, style.paddingRight, style.borderLeftWidth, style.borderRightWidth);
      const height = px(style.height) + padded * px(style.paddingTop, style.paddingBottom, style.borderTopWidth, style.borderBottomWidth);
      const { e, f } = new DOMMatrix(style.transform);
      const [left, top] = [origin.left + (container?.clientLeft ?? 0) + px(style.left, style.marginLeft) + e, origin.top + (container?.clientTop ?? 0) + px(style.top, style.marginTop) + f];
      box = { left, top, right: left + width, bottom: top + height };
    }
    const at = this.entries.length;
    const image = content.includes("url(") ? this.addresses.inStyle(content.split(" / ")[0] ?? "") : undefined;
    this.entries.push({ parent: outer.parent, tag: name, box: boxOf(box), style: this.#number(paint), image });
    // What follows a slash is for screen readers.
    const text = image ? "" : (content.split('" / "')[0] ?? "").replace(/^"|"$/g, "");
    const shown = within(box, outer.clips.flow, 0) && paint["clip-path"] === "none" && paint.overflow === "visible" && paint["text-indent"] === "0px";
    if (tidy(text)) this.#text(shown ? text : "", host, box, style, paint, { ...outer, parent: at, ground: isClear(paint["background-color"]) ? outer.ground : "" });
    if (box !== hostBox && isOpaque(paint["background-color"]) && !paint["z-index"]?.startsWith("-")) this.#covers.push({ element: host, box, from: at, to: this.entries.length });
  }

  #number(paint: Paint): number {
    let text = "";
    for (const name in paint) text += `${name}:${paint[name]}\n`;
    if (text.includes("url(")) text = this.addresses.inStyle(text);
    if (!this.styles.has(text)) this.styles.set(text, this.styles.size);
    return this.styles.get(text) as number;
  }

  /** Takes out the text that lies under something, outside a shape, or on its own colour. */
  withholdCovered(): void {
    const covers = this.#covers.toSorted((a, b) => a.box.top - b.box.top);
    for (const { at, holder, box, context, blends } of this.#texts) {
      const { x, y } = context.offset;
      let [shown, backed] = [true, false];
      for (const cover of covers) {
        if (cover.box.top > box.bottom || !shown) break;
        if ((cover.from < at && at < cover.to) || !overlap(cover.box, box)) continue;
        const under = common(cover.box, box);
        shown = isAbove(holder, cover.element, (under.left + under.right) / 2 - x, (under.top + under.bottom) / 2 - y);
        backed = true;
      }
      if (shown && context.shaped) shown = [box.left + 1, box.right - 1].every((edge) => isAbove(holder, undefined, edge - x, (box.top + box.bottom) / 2 - y));
      if (!shown || (blends && !backed)) Object.assign(this.entries[at] as Entry, { text: undefined, opaque: true });
    }
  }
}

/** A page that has broken what this needs still gets its shot. */
export function recordElements(clip: Clip, masks: Box[]): Elements | undefined {
  const recorder = new Recorder(masks.map(({ x, y, width, height }) => ({ left: x, top: y, right: x + width, bottom: y + height })));
  const all = { left: 0, top: 0, right: clip.width, bottom: clip.height };
  try {
    recorder.visit(document.documentElement, {
      parent: -1, offset: { x: scrollX, y: scrollY }, clips: { flow: all, absolute: all, fixed: all },
      ground: "rgb(255, 255, 255)", lifted: false, shaped: false, blurred: false, item: false, shape: false,
    });
    recorder.withholdCovered();
    // Joined by hand, since some libraries give arrays a toJSON of their own.
    const list = (items: unknown[]) => `[${items.map((item) => stringify(item)).join(",")}]`;
    return { styles: list([...recorder.styles.keys()]), elements: list(recorder.entries), urls: recorder.addresses.list };
  } catch {
    return undefined;
  }
}
