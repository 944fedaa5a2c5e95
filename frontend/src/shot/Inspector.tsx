// One pixel's exact colour in both images. It is read in the engine, since a canvas rounds what is translucent.
import type { Segment } from "../engine/protocol";
import type { Inspection } from "../review/inspection";
import { adjust } from "../route";
import { centre, inSight, type Point } from "../stage/camera";
import { interestOf, type Rig } from "../stage/rig";
import { ActionButton } from "../ui/controls";
import { rowAt, runsOf } from "./alignment";
import { look, pixelParameter } from "./look";
import { ask, useLatest } from "./study";

const sides = ["base", "head"] as const;

export function pin(pixel: Point | undefined): void {
  adjust({ pixel: pixel && pixelParameter(pixel) });
}

/** A pixel pinned on another shot may lie outside this one, so a step also brings it in. */
export function nudgePixel(rig: Rig, from: Point, step: Point): void {
  const within = (at: number, length: number) => Math.max(0, Math.min(length - 1, at));
  const pixel = { x: within(from.x + step.x, rig.image.width), y: within(from.y + step.y, rig.image.height) };
  rig.hovered.value = undefined;
  pin(pixel);
  if (!inSight(rig.camera.value, pixel, rig.view.value)) rig.move((camera, view) => centre(camera, { ...pixel, width: 1, height: 1 }, view));
}

export function InspectorButton({ rig }: { rig: Rig }) {
  const on = look.value.pixel !== undefined;
  return <ActionButton action="inspect" icon="target" pressed={on} run={() => pin(on ? undefined : interestOf(rig, undefined))} />;
}

interface InspectorProps {
  inspection: Inspection;
  segments: Segment[] | undefined;
  rig: Rig;
  pinned: Point;
}

export function Inspector({ inspection, segments, rig, pinned }: InspectorProps) {
  const { x, y } = rig.hovered.value ?? pinned;
  const rows = sides.map((side) => rowAt(runsOf(segments, side), y) ?? -1);
  const { value, problem } = useLatest(`${x} ${y} ${rows.join()}`, async () => ({ x, y, rows, colours: (await ask(inspection, "probe", { x, rows })).reply }));
  if (problem) return <div class="inspector" role="alert">{problem.title}</div>;
  if (!value) return null;
  return (
    <div class="inspector" role="status" aria-label="Pixel">
      {sides.map((side, index) => {
        const colour = value.colours[index];
        return inspection[side] && (
          <div key={side}>
            <span>{side === "base" ? "Base" : "Head"}</span>
            <i class="swatch" style={{ "--colour": colour || "transparent" }} />
            <code data-testid={`${side}-colour`}>{colour ? colour.replace(/ff$/, "") : "no pixel"}</code>
            <code class="coordinates">{colour && `${value.x}, ${value.rows[index]}`}</code>
          </div>
        );
      })}
    </div>
  );
}
