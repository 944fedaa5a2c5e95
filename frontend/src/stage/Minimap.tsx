import { useEffect, useRef } from "preact/hooks";
import { centre, type Size } from "./camera";
import { dragWithinParent } from "./gestures";
import { blank, drawPiece } from "./paint";
import { free } from "./picture";
import type { Rig } from "./rig";
import { type Layer, piecesOf } from "./scene";

/** The size of the map's canvas, which CSS shrinks to fit. */
const mapWidth = 128;
const maxMapHeight = 2048;

function isTall({ width, height }: Size): boolean {
  return height > Math.max(1200, width);
}

/** A scrollbar that marks the changed regions. For a tall page, it is a map of the page. */
export function Minimap({ rig, layers, colour }: { rig: Rig; layers: Layer[]; colour: string | undefined }) {
  const { image } = rig;
  const tall = isTall(image);
  const { y, scale } = rig.camera.value;
  const shown = rig.pane.value.height / scale;
  if (!tall && shown >= image.height) return null;
  const percent = (part: number, whole: number) => `${(100 * part) / whole}%`;
  const rows = (top: number, height: number) => ({ top: `clamp(0%, ${percent(top, image.height)}, 100% - 6px)`, height: percent(height, image.height) });
  const columns = (left: number, width: number) => (tall ? { left: `min(${percent(left, image.width)}, 100% - 8px)`, width: percent(width, image.width) } : {});
  const scrub = dragWithinParent((at) =>
    rig.move((camera, view) => ({ ...centre(camera, { x: 0, y: at.y * image.height, width: 0, height: 0 }, view), x: camera.x })),
  );
  return (
    <div class={tall ? "minimap" : "rail"} aria-hidden="true" style={{ "--mark": colour, "--shape": image.height / image.width }}>
      <div>
        {tall && <Overview image={image} layers={layers} />}
        {rig.regions.map((box, index) => <i key={index} style={{ ...rows(box.y, box.height), ...columns(box.x, box.width) }} />)}
        <b style={rows(-y / scale, shown)} />
        <span {...scrub} />
      </div>
    </div>
  );
}

function Overview({ image, layers }: { image: Size; layers: Layer[] }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    const element = canvas.current;
    const height = Math.min(maxMapHeight, Math.round((mapWidth * image.height) / image.width));
    const context = element && blank(element, mapWidth, height);
    if (!context) return undefined;
    context.imageSmoothingQuality = "medium";
    const row = (y: number) => Math.round((y * height) / image.height);
    const queue = layers.flatMap((layer) => piecesOf(layer, 0, image.height).map((piece) => ({ picture: layer.picture, piece })));
    // One band at a time, so that a long page never holds up a key.
    const drawNext = () => {
      const next = queue.shift();
      if (!next || next.picture.bands.length === 0) return;
      const { picture, piece } = next;
      const { band: { bitmap }, run } = piece;
      const to = { x: 0, y: row(run.y), width: (mapWidth * picture.width) / image.width, height: row(run.y + run.height) - row(run.y) };
      drawPiece(context, bitmap, { width: bitmap.width * picture.step, height: bitmap.height * picture.step }, piece, [0, picture.width], to);
      frame = requestAnimationFrame(drawNext);
    };
    let frame = requestAnimationFrame(drawNext);
    return () => {
      cancelAnimationFrame(frame);
      free(element);
    };
  }, [image.width, image.height, layers]);
  return <canvas ref={canvas} />;
}
