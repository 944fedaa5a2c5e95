// The controls that move a stage's camera.
import { tooltip, useShortcuts } from "../shortcuts";
import { ActionButton } from "../ui/controls";
import { count } from "../wording";
import { approach, fit, pan, type Point, pointOf, zoom } from "./camera";
import { interestOf, type Rig } from "./rig";

const zoomStep = Math.SQRT2;
const panStep = 80;

export function RegionControls({ rig }: { rig: Rig }) {
  const { regions, region } = rig;
  const index = region.value ? regions.indexOf(region.value) : -1;
  const visit = (to: number) => {
    const box = regions.at(to % regions.length);
    region.value = box;
    if (box) rig.move((camera, view) => approach(camera, box, view));
  };
  return (
    <div class="dock-group" role="group" aria-label="Changed regions">
      <ActionButton action="previousRegion" icon="up" run={() => visit(Math.max(0, index) - 1)} />
      <output>{index < 0 ? count(regions.length, "region") : `${index + 1} of ${regions.length}`}</output>
      <ActionButton action="nextRegion" icon="down" run={() => visit(index + 1)} />
    </div>
  );
}

/** Shift and an arrow pans or, while a pixel is pinned, nudges it. */
export function ZoomControls({ rig, pinned, nudge }: { rig: Rig; pinned: Point | undefined; nudge: (from: Point, step: Point) => void }) {
  const { scale } = rig.camera.value;
  const zoomTo = (wanted: number) => rig.move((camera, view) => zoom(camera, wanted, view, pointOf(camera, interestOf(rig, pinned))));
  const fitWidth = () => rig.move((camera, view) => zoom(camera, fit(view).scale, view));
  const scroll = (pages: number) => rig.move((camera, view) => pan(camera, { x: 0, y: -0.9 * pages * view.pane.height }, view));
  const step = ({ key }: KeyboardEvent) => {
    const along = (back: string, forth: string) => Number(key === forth) - Number(key === back);
    const by = { x: along("ArrowLeft", "ArrowRight"), y: along("ArrowUp", "ArrowDown") };
    if (pinned) nudge(pinned, by);
    else rig.move((camera, view) => pan(camera, { x: -by.x * panStep, y: -by.y * panStep }, view));
  };
  useShortcuts({ fit: fitWidth, actualSize: () => zoomTo(1), pageDown: () => scroll(1), pageUp: () => scroll(-1), pan: step });
  return (
    <div class="dock-group" role="group" aria-label="Zoom">
      <ActionButton action="zoomOut" icon="minus" run={() => zoomTo(scale / zoomStep)} />
      <button type="button" class="tool zoom" title={tooltip(scale === 1 ? "fit" : "actualSize")} onClick={scale === 1 ? fitWidth : () => zoomTo(1)}>
        {Math.round(scale * 100)}%
      </button>
      <ActionButton action="zoomIn" icon="plus" run={() => zoomTo(scale * zoomStep)} />
    </div>
  );
}
