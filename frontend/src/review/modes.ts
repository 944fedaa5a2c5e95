// The ways of looking at a pair of images. Each arranges the same pictures into the stage's panes.
import { elementBoxes } from "../causes/pointing";
import type { Cause } from "../engine/protocol";
import type { Box } from "../manifest";
import { bandZones, place, runsOf, type SideName } from "../shot/alignment";
import type { Look } from "../shot/look";
import type { Difference } from "../shot/study";
import type { Size } from "../stage/camera";
import type { Layer, Scene, Zone } from "../stage/scene";
import type { Inspection } from "./inspection";

const sideNames = { base: "Base", head: "Head" };
const leftOutColour = "#55515c";

export function extent({ base, head }: Inspection, difference: Difference | undefined): Size {
  return difference?.sheet ?? (head ?? base)?.picture ?? { width: 1, height: 1 };
}

/** The head, with the base in the rows that only the base has. */
export function overview({ base, head }: Inspection, segments: Difference["segments"]): Layer[] {
  const removed = runsOf(segments?.filter(({ kind }) => kind === "removed"), "base") ?? [];
  return [
    ...(base ? [{ picture: base.picture, runs: head && removed }] : []),
    ...(head ? [{ picture: head.picture, runs: runsOf(segments, "head") }] : []),
  ];
}

/** Blinking shows one side at a time. A cause's elements are outlined in place of the changed regions. */
export function arrange(inspection: Inspection, difference: Difference | undefined, look: Look, blinking: SideName, cause: Cause | undefined): Scene[] {
  const { base, head, rules } = inspection;
  const { mix, palette } = look;
  const segments = difference?.segments;
  const whole = extent(inspection, difference);

  const zones = (side: SideName | undefined): Zone[] => {
    const runs = runsOf(segments, side ?? "head");
    const leftOut = (label: string, boxes: Box[] = []) =>
      boxes.flatMap((box) => place(runs, box)).map((box) => ({ box, label, colour: leftOutColour, wash: "#80808030", hatched: true }));
    const areas = look.outlines ? [...leftOut("Masked", inspection[side ?? "head"]?.masks), ...leftOut("Ignored", rules.ignore)] : [];
    return [...bandZones(segments, whole.width, side), ...areas];
  };
  // A pane that shows both sides tells them apart by dashing the base's.
  const elements = (side: SideName | undefined) =>
    (side ? [side] : (["base", "head"] as const)).flatMap((of) => elementBoxes(cause, of, segments).map((box) => ({ box, dashed: !side && of === "base" })));
  const scene = (label: string, layers: Layer[], side?: SideName, sheet = whole): Scene => ({
    label, sheet, layers, zones: zones(side), elements: elements(side), outlines: look.outlines && !cause ? (difference?.regions ?? []) : [], outlineColour: palette.outline,
  });
  const alone = (side: SideName): Scene[] => {
    const picture = inspection[side]?.picture;
    if (!picture) return [];
    const sheet = { width: picture.width, height: segments ? whole.height : picture.height };
    return [scene(`${sideNames[side]} · ${picture.width}×${picture.height}`, [{ picture, runs: runsOf(segments, side) }], side, sheet)];
  };
  if (!base || !head || !difference || look.mode === "side") return [...alone("base"), ...alone("head")];

  const under = { picture: base.picture, runs: runsOf(segments, "base") };
  const over = { picture: head.picture, runs: runsOf(segments, "head") };
  switch (look.mode) {
    case "overlay": {
      const ground = overview(inspection, segments).map((layer) => ({ ...layer, faded: layer.picture === head.picture }));
      return [scene("Changed pixels over the head", [...ground, { picture: difference.excused, tint: palette.excused }, { picture: difference.changed, tint: palette.changed }])];
    }
    case "swipe":
      return [scene("Base on the left, head on the right", [{ ...under, span: [0, 1 - mix] }, { ...over, span: [1 - mix, 1] }])];
    case "onion":
      return [scene("Head over base", [under, { ...over, opacity: mix }])];
    case "blink":
      return alone(blinking);
  }
}
