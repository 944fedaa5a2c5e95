// Lends the browser's PNG decoder to the engine, as pixel.Decoder describes. It works on other threads.

/** The values of pixel.Layout. */
const undecoded = 0;
const layouts: Partial<Record<VideoPixelFormat, number>> = { RGBX: 1, RGBA: 1, BGRX: 2, BGRA: 2 };

export class Frames {
  readonly #open = new Map<number, Promise<VideoFrame | undefined>>();
  #parts: Uint8Array[] = [];
  #lastID = 0;

  /** Adds to the next file. The part must stay valid until that is opened. */
  add(part: Uint8Array): void {
    this.#parts.push(part);
  }

  open(): number {
    const parts = this.#parts.splice(0);
    this.#open.set(++this.#lastID, decode(parts).catch(() => undefined));
    return this.#lastID;
  }

  /** Fills dst with whole rows from y on, and gives their layout. */
  async read(id: number, y: number, dst: Uint8Array): Promise<number> {
    const frame = await this.#open.get(id);
    const layout = frame?.format && layouts[frame.format];
    if (!frame?.visibleRect || !layout) return undecoded;
    const { width } = frame.visibleRect;
    return frame.copyTo(dst, { rect: { x: 0, y, width, height: dst.length / (4 * width) } }).then(() => layout, () => undecoded);
  }

  close(id: number): void {
    void this.#open.get(id)?.then((frame) => frame?.close());
    this.#open.delete(id);
  }
}

/** Fails where there is no ImageDecoder, as on plain HTTP, and the engine then decodes for itself. */
async function decode(parts: Uint8Array[]): Promise<VideoFrame | undefined> {
  if (typeof ImageDecoder === "undefined") return undefined;
  const data = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    data.set(part, at);
    at += part.length;
  }
  const decoder = new ImageDecoder({ type: "image/png", data, colorSpaceConversion: "none", transfer: [data.buffer] });
  try {
    return (await decoder.decode({ completeFramesOnly: true })).image;
  } finally {
    decoder.close();
  }
}
