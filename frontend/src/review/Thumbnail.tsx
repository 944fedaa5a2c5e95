import { useEffect, useRef, useState } from "preact/hooks";
import type { Box, Shot } from "../manifest";
import { readObject } from "../store";
import { Icon } from "../ui/Icon";

/** A thumbnail decodes the whole image, so one larger than this would cost more than it tells. */
const maxPixels = 12_000_000;
/** How much of its surroundings a change is shown with, as a multiple of its width. */
const surroundings = 1.25;

interface ThumbnailProps {
  /** Without a shot there is only a placeholder, and nothing is fetched. */
  shot: Shot | undefined;
  focus: Box | undefined;
  /** Height over width. */
  aspect: number;
  /** The fewest of the image's pixels to show across, which keeps a small one from being blown up. */
  minSpan: number;
}

/**
 * An image from its top, or the part of it around a change. It is drawn small and then let go: a
 * browser would keep every <img> that has scrolled by, decoded at its full size.
 */
export function Thumbnail({ shot, focus, aspect, minSpan }: ThumbnailProps) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [unreadable, setUnreadable] = useState<string>();
  const { width = 0, height = 0, imageKeys } = shot ?? {};
  const span = Math.round(Math.max(minSpan, focus ? Math.min(width, focus.width * surroundings) : width));
  const x = Math.round(start(width, span, focus?.x, focus?.width));
  const y = Math.round(start(height, span * aspect, focus?.y, focus?.height));
  const key = width * height <= maxPixels ? imageKeys?.[0] : undefined;

  useEffect(() => {
    if (!key || !imageKeys) return;
    const gone = new AbortController();
    draw(canvas.current, imageKeys, { x, y, width: span, height: Math.round(span * aspect) }, gone.signal).catch(() => gone.signal.aborted || setUnreadable(key));
    return () => gone.abort();
    // oxlint-disable-next-line exhaustive-deps -- the first key stands for the rest
  }, [key, x, y, span, aspect]);

  return (
    <span class="thumbnail" style={{ aspectRatio: String(1 / aspect) }}>
      {key && key !== unreadable ? <canvas ref={canvas} width={1} height={1} /> : <Icon name="image" />}
    </span>
  );
}

async function draw(canvas: HTMLCanvasElement | null, keys: string[], part: Box, gone: AbortSignal): Promise<void> {
  const png = await readObject(keys, { title: "The image is missing", advice: "" });
  gone.throwIfAborted();
  if (!canvas) return;
  const resizeWidth = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
  const resizeHeight = Math.max(1, Math.round((resizeWidth * part.height) / part.width));
  const bitmap = await createImageBitmap(new Blob([png]), part.x, part.y, part.width, part.height, { resizeWidth, resizeHeight, resizeQuality: "medium" });
  if (!gone.aborted) {
    Object.assign(canvas, { width: resizeWidth, height: resizeHeight });
    canvas.getContext("2d")?.drawImage(bitmap, 0, 0, resizeWidth, resizeHeight);
  }
  bitmap.close();
}

/** Where a window starts on one axis: around the focus, or at its start if that is too long. A shorter image is centred. */
function start(length: number, window: number, from = 0, focus = window): number {
  if (length <= window) return (length - window) / 2;
  return Math.max(0, Math.min(length - window, from - Math.max(0, window - focus) / 2));
}
