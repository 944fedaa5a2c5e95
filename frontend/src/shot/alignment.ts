// Where each image's rows lie in the aligned picture. Without segments, they lie where they are.
import type { Segment } from "../engine/protocol";
import type { Box } from "../manifest";
import type { Run, Zone } from "../stage/scene";
import { number } from "../wording";

export type SideName = "base" | "head";

const lacking = { base: "inserted", head: "removed" } as const;

export function runsOf(segments: Segment[] | undefined, side: SideName): Run[] | undefined {
  return segments?.filter(({ kind }) => kind !== lacking[side]).map((segment) => ({ from: segment[`${side}Y`], y: segment.y, height: segment.height }));
}

/** The image's row that is shown at y, if it has one there. */
export function rowAt(runs: Run[] | undefined, y: number): number | undefined {
  if (!runs) return y;
  const run = runs.find((candidate) => y >= candidate.y && y < candidate.y + candidate.height);
  return run && run.from + y - run.y;
}

/** Where a box of the image is shown. A band can cut it in parts. */
export function place(runs: Run[] | undefined, box: Box): Box[] {
  if (!runs) return [box];
  return runs.flatMap(({ from, y, height }) => {
    const [top, bottom] = [Math.max(from, box.y), Math.min(from + height, box.y + box.height)];
    return top < bottom ? [{ ...box, y: top + y - from, height: bottom - top }] : [];
  });
}

const bandStyles = { inserted: { sign: "+", colour: "#00708c", gap: "#e3f0f3" }, removed: { sign: "−", colour: "#b84a00", gap: "#f8ece3" } };

/** The inserted and removed bands. One is hatched on the side that lacks it. */
export function bandZones(segments: Segment[] | undefined, width: number, side: SideName | undefined): Zone[] {
  return (segments ?? []).flatMap(({ kind, y, height }) => {
    if (kind === "matched") return [];
    const { sign, colour, gap } = bandStyles[kind];
    const hatched = kind === lacking[side ?? "head"];
    const wash = side ? (hatched ? gap : undefined) : `${colour}22`;
    return [{ box: { x: 0, y, width, height }, label: `${sign}${number(height)} px ${kind}`, colour, wash, hatched }];
  });
}
