// The ways of looking at a pair of images. Each arranges the same pictures into the stage's panes.
import type { Size } from "../stage/camera";
import type { Layer, Scene } from "../stage/paint";
import type { Picture } from "../stage/picture";
import type { Inspection } from "./inspection";

export const modes = ["side", "overlay", "onion"] as const;

export type Mode = (typeof modes)[number];

export interface Look {
  mode: Mode;
  highlight: boolean;
  /** How much of the head the onion skin shows, from 0 to 1. */
  blend: number;
}

export function extent({ base, head }: Inspection): Size {
  return { width: Math.max(base?.width ?? 1, head?.width ?? 1), height: Math.max(base?.height ?? 1, head?.height ?? 1) };
}

export function arrange(inspection: Inspection, { mode, highlight, blend }: Look): Scene[] {
  const { base, head, mask } = inspection;
  const outlines = highlight ? inspection.regions : [];
  const alone = (side: string, picture: Picture): Scene => ({ label: `${side} · ${picture.width}×${picture.height}`, sheet: picture, layers: [{ picture }], outlines });
  const stacked = (label: string, layers: Layer[]): Scene[] => [{ label, sheet: extent(inspection), layers, outlines }];
  if (!base || !head) return base ? [alone("Base", base)] : head ? [alone("Head", head)] : [];
  switch (mode) {
    case "side":
      return [alone("Base", base), alone("Head", head)];
    case "overlay":
      return stacked("Changed pixels over the head", [{ picture: head, faded: true }, ...(mask ? [{ picture: mask }] : [])]);
    case "onion":
      return stacked("Head over base", [{ picture: base }, { picture: head, opacity: blend }]);
  }
}
