import { useState } from "preact/hooks";
import type { Box, Shot } from "../manifest";
import { objectURL } from "../store";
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

/** An image from its top, or the part of it around a change. */
export function Thumbnail({ shot, focus, aspect, minSpan }: ThumbnailProps) {
  const [missing, setMissing] = useState<string[]>([]);
  const key = shot?.imageKeys?.find((candidate) => !missing.includes(candidate));
  const { width = 0, height = 0 } = shot ?? {};
  const span = Math.max(minSpan, focus ? Math.min(width, focus.width * surroundings) : width);
  const x = start(width, span, focus?.x, focus?.width);
  const y = start(height, span * aspect, focus?.y, focus?.height);
  // A margin's percentage is of the container's width, whichever side it is on.
  const share = (pixels: number) => `${(100 * pixels) / span}%`;
  return (
    <span class="thumbnail" style={{ aspectRatio: String(1 / aspect) }}>
      {key && width * height <= maxPixels ? (
        // Fetched with CORS, or the copy in the cache could not be read for the diff.
        <img src={objectURL(key)} crossorigin="anonymous" alt="" decoding="async" style={{ width: share(width), marginLeft: share(-x), marginTop: share(-y) }} onError={() => setMissing([...missing, key])} />
      ) : (
        <Icon name="image" />
      )}
    </span>
  );
}

/** Where a window starts on one axis: around the focus, or at its start if that is too long. A shorter image is centred. */
function start(length: number, window: number, from = 0, focus = window): number {
  if (length <= window) return (length - window) / 2;
  return Math.max(0, Math.min(length - window, from - Math.max(0, window - focus) / 2));
}
