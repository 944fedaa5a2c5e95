import type { Box } from "../manifest";
import type { Camera, Point, Size } from "./camera";
import { reduced, type Source } from "./picture";
import { type Layer, type Piece, piecesOf, type Scene, type Zone } from "./scene";

type Context = CanvasRenderingContext2D;

/** What the reader has singled out. */
export interface Focus {
  region: Box | undefined;
  pixel: Point | undefined;
}

const outlineGap = 3;
const elementColour = "#0a6cff";
const checkerSize = 8;
const hatchGap = 9;
/** The scale from which a grid parts the pixels. */
const gridScale = 12;

export function paint(canvas: HTMLCanvasElement, pane: Size, scene: Scene, view: Camera, focus: Focus): void {
  const density = devicePixelRatio;
  const context = blank(canvas, Math.round(pane.width * density), Math.round(pane.height * density));
  // Stretched to a pane that is a part of a pixel wider, the picture would blur.
  Object.assign(canvas.style, { width: `${canvas.width / density}px`, height: `${canvas.height / density}px` });
  if (!context) return;
  const camera = { x: Math.round(view.x * density), y: Math.round(view.y * density), scale: view.scale * density };
  const sheet = project(context, camera, { x: 0, y: 0, ...scene.sheet });
  context.fillStyle = "#80808050";
  context.fillRect(sheet.x - 1, sheet.y - 1, sheet.width + 2, sheet.height + 2);
  fill(context, sheet, checker(context));

  const smooth = view.scale < 2 && !Number.isInteger(camera.scale);
  for (const layer of scene.layers) {
    context.save();
    const [from, to] = layer.span ?? [0, 1];
    const left = Math.round(from * canvas.width);
    clip(context, { x: left, y: 0, width: Math.round(to * canvas.width) - left, height: canvas.height });
    context.globalAlpha = layer.opacity ?? 1;
    if (layer.tint) drawStencil(context, camera, layer, layer.tint, smooth);
    else drawLayer(context, camera, layer, smooth);
    context.restore();
    if (!layer.faded) continue;
    fill(context, sheet, "#808080", "saturation");
    fill(context, sheet, "#ffffffa0");
  }

  if (view.scale >= gridScale) drawGrid(context, camera, sheet);
  for (const zone of scene.zones) drawZone(context, project(context, camera, zone.box), zone);
  for (const box of scene.outlines) {
    outline(context, project(context, camera, box), outlineGap, box === focus.region ? 3 : 1, scene.outlineColour);
  }
  // The white edges keep the outlines in sight on any colour, and lie under all of them.
  for (const { box } of scene.elements) outline(context, project(context, camera, box), outlineGap, 5, "#fff");
  for (const { box, dashed } of scene.elements) {
    context.setLineDash(dashed ? [5 * density, 4 * density] : []);
    outline(context, project(context, camera, box), outlineGap, 3, elementColour);
    context.setLineDash([]);
  }
  if (focus.pixel) {
    const box = project(context, camera, { ...focus.pixel, width: 1, height: 1 });
    const gap = view.scale < 6 ? 4 : 2;
    outline(context, box, gap, 3, "#fff");
    outline(context, box, gap, 1, "#000");
  }
}

/** Clears a canvas. Setting its size would too, but allocates it anew. */
export function blank(canvas: HTMLCanvasElement, width: number, height: number): Context | undefined {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d");
  if (!context || width === 0 || height === 0) return undefined;
  context.clearRect(0, 0, width, height);
  return context;
}

function drawLayer(context: Context, camera: Camera, layer: Layer, smooth: boolean): void {
  const { picture } = layer;
  const { x, y, scale } = camera;
  const left = Math.max(0, Math.floor(-x / scale));
  const right = Math.min(picture.width, Math.ceil((context.canvas.width - x) / scale));
  if (left >= right) return;
  context.imageSmoothingEnabled = smooth;
  for (const piece of piecesOf(layer, Math.floor(-y / scale), Math.ceil((context.canvas.height - y) / scale))) {
    const sharp = picture.step > 1 && scale * picture.step > 1 ? picture.detail.at(piece.band.y) : undefined;
    const [bitmap, step] = sharp ? [sharp, 1] : [piece.band.bitmap, picture.step];
    const to = project(context, camera, { x: left, y: piece.run.y, width: right - left, height: piece.run.height });
    drawPiece(context, reduced(bitmap, scale * step), { width: bitmap.width * step, height: bitmap.height * step }, piece, [left, right], to);
  }
}

/** Draws columns of a piece from a source that stands for its band, whose size in the picture is given. */
export function drawPiece(context: Context, source: Source, size: Size, { band, run }: Piece, [left, right]: [number, number], to: Box): void {
  const [across, down] = [source.width / size.width, source.height / size.height];
  context.drawImage(source, left * across, (run.from - band.y) * down, (right - left) * across, run.height * down, to.x, to.y, to.width, to.height);
}

const scratch = document.createElement("canvas");

function drawStencil(context: Context, camera: Camera, layer: Layer, tint: string, smooth: boolean): void {
  const { width, height } = context.canvas;
  const stencil = layer.picture.bands.length > 0 && blank(scratch, width, height);
  if (!stencil) return;
  // Shrinking thins a lone pixel out of sight, and a second coat brings it back.
  for (let coats = camera.scale < 1 ? 2 : 1; coats > 0; coats--) drawLayer(stencil, camera, layer, smooth);
  fill(stencil, { x: 0, y: 0, width, height }, tint, "source-in");
  context.drawImage(scratch, 0, 0);
}

function drawGrid(context: Context, { x, y, scale }: Camera, sheet: Box): void {
  context.save();
  clip(context, sheet);
  context.fillStyle = "#80808038";
  const { width, height } = context.canvas;
  for (let at = x % scale; at < width; at += scale) context.fillRect(Math.round(at), 0, 1, height);
  for (let at = y % scale; at < height; at += scale) context.fillRect(0, Math.round(at), width, 1);
  context.restore();
}

function drawZone(context: Context, box: Box, { label, colour, wash, hatched }: Zone): void {
  const { width, height } = context.canvas;
  const [left, top] = [Math.max(0, box.x), Math.max(0, box.y)];
  const [right, bottom] = [Math.min(width, box.x + box.width), Math.min(height, box.y + box.height)];
  if (left > right || top > bottom) return;
  const density = devicePixelRatio;
  outline(context, box, 0, 1, colour);
  context.save();
  clip(context, box);
  if (wash) fill(context, box, wash);
  if (hatched) {
    context.beginPath();
    for (let at = left - (bottom - top); at < right; at += hatchGap * density) {
      context.moveTo(at, bottom);
      context.lineTo(at + bottom - top, top);
    }
    context.strokeStyle = `${colour}55`;
    context.stroke();
  }
  context.restore();

  context.font = `600 ${11 * density}px ${getComputedStyle(context.canvas).fontFamily}`;
  const tag = { width: context.measureText(label).width + 10 * density, height: 17 * density };
  // A label that would hide its zone goes above it.
  const inside = right - left >= tag.width && bottom - top >= tag.height;
  const at = { x: Math.max(left, right - tag.width), y: inside ? top : top - tag.height };
  fill(context, { ...at, ...tag }, colour);
  context.fillStyle = "#fff";
  context.fillText(label, at.x + 5 * density, at.y + 12.5 * density);
}

function outline(context: Context, { x, y, width, height }: Box, distance: number, thickness: number, colour: string): void {
  const gap = distance * devicePixelRatio + 0.5;
  context.strokeStyle = colour;
  context.lineWidth = thickness * devicePixelRatio;
  context.strokeRect(x - gap, y - gap, width + 2 * gap, height + 2 * gap);
}

/**
 * Maps a box to whole device pixels, so that neighbouring bands meet without a seam. Edges far
 * outside the canvas are drawn in, since rasterisers lose precision on huge coordinates.
 */
function project({ canvas }: Context, camera: Camera, box: Box): Box {
  const reach = 1024;
  const edge = (offset: number, at: number, room: number) => Math.max(-reach, Math.min(room + reach, Math.round(offset + at * camera.scale)));
  const x = edge(camera.x, box.x, canvas.width);
  const y = edge(camera.y, box.y, canvas.height);
  return { x, y, width: edge(camera.x, box.x + box.width, canvas.width) - x, height: edge(camera.y, box.y + box.height, canvas.height) - y };
}

function clip(context: Context, box: Box): void {
  context.beginPath();
  context.rect(box.x, box.y, box.width, box.height);
  context.clip();
}

function fill(context: Context, box: Box, style: string | CanvasPattern, blend: GlobalCompositeOperation = "source-over"): void {
  context.fillStyle = style;
  context.globalCompositeOperation = blend;
  context.fillRect(box.x, box.y, box.width, box.height);
  context.globalCompositeOperation = "source-over";
}

let checkerPattern: CanvasPattern | null = null;

function checker(context: Context): CanvasPattern | string {
  if (!checkerPattern) {
    const tile = document.createElement("canvas");
    const squares = blank(tile, 2 * checkerSize, 2 * checkerSize);
    if (squares) {
      fill(squares, { x: 0, y: 0, width: tile.width, height: tile.height }, "#f4f4f4");
      for (const at of [0, checkerSize]) fill(squares, { x: at, y: at, width: checkerSize, height: checkerSize }, "#d9d9d9");
    }
    checkerPattern = context.createPattern(tile, "repeat");
  }
  return checkerPattern ?? "#f4f4f4";
}
