// Says which picture an element shows, without its content.

import { digest } from "./digest";

const MAX_CANVAS_PIXELS = 4 << 20;
/** These are read as styles, or do not show. */
const UNDRAWN = /^(class|style|id|role|tabindex|focusable|fill|stroke.*|opacity|transform|color|aria-.*|data-.*|xmlns.*)$/;

function textDigest(text: string): string {
  return digest(new TextEncoder().encode(text)).toString(16).padStart(8, "0");
}

/** The addresses of a page's images. The record has `url(N)` for each, and Go says what came from there. */
export class Addresses {
  readonly #numbers = new Map<string, number>();

  get list(): string[] {
    return [...this.#numbers.keys()];
  }

  refer(url: string): string {
    const key = url.startsWith("data:") ? `data:${textDigest(url)}` : url;
    if (!this.#numbers.has(key)) this.#numbers.set(key, this.#numbers.size);
    return `url(${this.#numbers.get(key)})`;
  }

  /** Replaces those in computed styles. One that leads into the page itself is often generated. */
  inStyle(text: string): string {
    return text.replaceAll(/url\("((?:[^"\\]|\\.)*)"\)/g, (_, url: string) => (url.startsWith("#") ? "url(#)" : this.refer(url)));
  }
}

/** A digest of a canvas's pixels, or undefined if they cannot be had. */
export function canvasDigest(canvas: HTMLCanvasElement): string | undefined {
  const { width, height } = canvas;
  if (width * height > MAX_CANVAS_PIXELS) return undefined;
  try {
    const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    context?.drawImage(canvas, 0, 0);
    return context ? digest(new Uint32Array(context.getImageData(0, 0, width, height).data.buffer)).toString(16) : undefined;
  } catch {
    return undefined;
  }
}

/** A digest of the geometry of one element of an SVG drawing, with that of what it uses. */
export function shapeDigest(shape: Element): string {
  let text = "";
  for (const { name, value } of shape.attributes) {
    const sizesTheBox = shape.localName === "svg" && (name === "width" || name === "height");
    if (!UNDRAWN.test(name) && !sizesTheBox && !value.includes("#")) text += `${name}=${value} `;
  }
  const used = shape.localName === "use" ? (shape as SVGUseElement).href.baseVal : "";
  if (used) text += (shape.getRootNode() as Document).getElementById(used.slice(1))?.innerHTML ?? used;
  return textDigest(text);
}
