import type { Box } from "../manifest";
import type { Camera, Size } from "./camera";
import type { Picture } from "./picture";

export interface Layer {
  picture: Picture;
  opacity?: number;
  /** Drains the colour out, so that what lies on top stands out. */
  faded?: boolean;
}

/** What one pane shows, from the bottom up. */
export interface Scene {
  label: string;
  /** The extent of the checkered sheet under the layers. */
  sheet: Size;
  layers: Layer[];
  outlines: Box[];
}

const outlineColour = "#e0189a";
const outlineGap = 3;
const checkerSize = 8;

export function paint(canvas: HTMLCanvasElement, pane: Size, scene: Scene, view: Camera, current: Box | undefined): void {
  const context = canvas.getContext("2d");
  if (!context) return;
  const density = devicePixelRatio;
  canvas.width = Math.round(pane.width * density);
  canvas.height = Math.round(pane.height * density);
  const camera = { x: Math.round(view.x * density), y: Math.round(view.y * density), scale: view.scale * density };
  context.imageSmoothingEnabled = view.scale < 2 && !Number.isInteger(camera.scale);
  context.imageSmoothingQuality = "high";

  const sheet = project(context, camera, { x: 0, y: 0, ...scene.sheet });
  context.fillStyle = "#80808050";
  context.fillRect(sheet.x - 1, sheet.y - 1, sheet.width + 2, sheet.height + 2);
  fill(context, sheet, checker(context));
  for (const { picture, opacity = 1, faded } of scene.layers) {
    context.globalAlpha = opacity;
    drawPicture(context, camera, picture);
    context.globalAlpha = 1;
    if (!faded) continue;
    fill(context, sheet, "#808080", "saturation");
    fill(context, sheet, "#ffffffa0");
  }

  context.strokeStyle = outlineColour;
  for (const box of scene.outlines) {
    const { x, y, width, height } = project(context, camera, box);
    const gap = outlineGap * density + 0.5;
    context.lineWidth = (box === current ? 3 : 1) * density;
    context.strokeRect(x - gap, y - gap, width + 2 * gap, height + 2 * gap);
  }
}

function drawPicture(context: CanvasRenderingContext2D, camera: Camera, picture: Picture): void {
  const { x, y, scale } = camera;
  const left = Math.max(0, Math.floor(-x / scale));
  const right = Math.min(picture.width, Math.ceil((context.canvas.width - x) / scale));
  for (const band of picture.bands) {
    const top = Math.max(band.y, Math.floor(-y / scale));
    const bottom = Math.min(band.y + band.bitmap.height, Math.ceil((context.canvas.height - y) / scale));
    if (top >= bottom || left >= right) continue;
    const from = { x: left, y: top, width: right - left, height: bottom - top };
    const to = project(context, camera, from);
    const source = reduced(band.bitmap, scale);
    const [across, down] = [source.width / band.bitmap.width, source.height / band.bitmap.height];
    context.drawImage(source, from.x * across, (from.y - band.y) * down, from.width * across, from.height * down, to.x, to.y, to.width, to.height);
  }
}

type Source = ImageBitmap | HTMLCanvasElement;

const halves = new WeakMap<Source, HTMLCanvasElement>();

/** Halves an image until it is within twice the size to draw. Beyond that WebKit skips pixels, and text crumbles. */
function reduced(source: Source, scale: number): Source {
  if (scale >= 0.5 || source.width === 1) return source;
  let half = halves.get(source);
  if (!half) {
    half = document.createElement("canvas");
    half.width = Math.ceil(source.width / 2);
    half.height = Math.ceil(source.height / 2);
    half.getContext("2d")?.drawImage(source, 0, 0, half.width, half.height);
    halves.set(source, half);
  }
  return reduced(half, scale * 2);
}

/**
 * Maps a box to whole device pixels, so that neighbouring bands meet without a seam. Edges far
 * outside the canvas are drawn in, since rasterisers lose precision on huge coordinates.
 */
function project({ canvas }: CanvasRenderingContext2D, camera: Camera, box: Box): Box {
  const reach = 1024;
  const edge = (offset: number, at: number, room: number) => Math.max(-reach, Math.min(room + reach, Math.round(offset + at * camera.scale)));
  const x = edge(camera.x, box.x, canvas.width);
  const y = edge(camera.y, box.y, canvas.height);
  return { x, y, width: edge(camera.x, box.x + box.width, canvas.width) - x, height: edge(camera.y, box.y + box.height, canvas.height) - y };
}

function fill(context: CanvasRenderingContext2D, box: Box, style: string | CanvasPattern, blend: GlobalCompositeOperation = "source-over"): void {
  context.fillStyle = style;
  context.globalCompositeOperation = blend;
  context.fillRect(box.x, box.y, box.width, box.height);
  context.globalCompositeOperation = "source-over";
}

let checkerPattern: CanvasPattern | null = null;

function checker(context: CanvasRenderingContext2D): CanvasPattern | string {
  if (!checkerPattern) {
    const tile = document.createElement("canvas");
    tile.width = tile.height = 2 * checkerSize;
    const squares = tile.getContext("2d");
    if (squares) {
      fill(squares, { x: 0, y: 0, width: tile.width, height: tile.height }, "#f4f4f4");
      for (const at of [0, checkerSize]) fill(squares, { x: at, y: at, width: checkerSize, height: checkerSize }, "#d9d9d9");
    }
    checkerPattern = context.createPattern(tile, "repeat");
  }
  return checkerPattern ?? "#f4f4f4";
}
