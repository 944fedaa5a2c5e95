// What a pane shows, as data. All boxes and rows are in the pixels of the scene's sheet.
import type { Box } from "../manifest";
import type { Size } from "./camera";
import type { Picture } from "./picture";

/** Rows of a picture that start at from, and are shown at y. */
export interface Run {
  from: number;
  y: number;
  height: number;
}

export interface Layer {
  picture: Picture;
  /** Without runs, the whole picture lies at the top of the sheet. */
  runs?: Run[] | undefined;
  opacity?: number;
  /** Drains the colour out of all that is drawn so far, so that what lies on top stands out. */
  faded?: boolean;
  /** Paints the picture's shape in this colour. */
  tint?: string;
  /** The part of the pane's width to draw in, as fractions. */
  span?: [number, number];
}

/** An area with a meaning of its own. Its label says which, so colour is never the only cue. */
export interface Zone {
  box: Box;
  label: string;
  colour: string;
  /** Lies over the area, which otherwise keeps its true colours. */
  wash: string | undefined;
  hatched: boolean;
}

export interface Scene {
  label: string;
  /** The extent of the checkered sheet under the layers. */
  sheet: Size;
  /** From the bottom up. */
  layers: Layer[];
  zones: Zone[];
  /** The elements of the cause that the reader points at. */
  elements: { box: Box; dashed: boolean }[];
  outlines: Box[];
  outlineColour: string;
}

export interface Piece {
  band: Picture["bands"][number];
  run: Run;
}

/** The parts of a layer's bands that lie in rows [top, bottom) of the sheet. */
export function piecesOf({ picture, runs }: Layer, top: number, bottom: number): Piece[] {
  return (runs ?? [{ from: 0, y: 0, height: picture.height }]).flatMap(({ from, y, height }) => {
    const shift = y - from;
    return picture.bands.flatMap((band) => {
      const start = Math.max(from, band.y, top - shift);
      const end = Math.min(from + height, band.y + band.bitmap.height * picture.step, bottom - shift);
      return start < end ? [{ band, run: { from: start, y: start + shift, height: end - start } }] : [];
    });
  });
}
