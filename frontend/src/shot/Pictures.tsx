import { effect } from "@preact/signals";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { elementBoxes, type Pointing } from "../causes/pointing";
import type { Box } from "../manifest";
import type { Inspection } from "../review/inspection";
import { arrange, extent, overview } from "../review/modes";
import { adjust, type Route } from "../route";
import { approach } from "../stage/camera";
import { RegionControls, ZoomControls } from "../stage/navigation";
import { type Rig, useRig } from "../stage/rig";
import { Stage } from "../stage/Stage";
import { ActionButton } from "../ui/controls";
import { AlignmentSummary, ExploreBar, exploring } from "./Explore";
import { Inspector, InspectorButton, nudgePixel, pin } from "./Inspector";
import { linkedSpot, look, spotParameter } from "./look";
import { BlinkControls, Legend, MixSlider, SwipeHandle, useBlink } from "./modeControls";
import { explore, releaseDifference, useLatest } from "./study";

const noRegions: Box[] = [];
const settleMs = 250;

/** One shot's pictures on the stage, with their controls. Link gives the parameters that name the shot. */
export function Pictures({ inspection, link, pointing }: { inspection: Inspection; link: () => Route; pointing: Pointing }) {
  const chosen = look.value;
  const { lens, pixel } = chosen;
  const paired = inspection.difference !== undefined;
  const mode = paired ? chosen.mode : "side";
  const departs = paired && (lens.align || lens.threshold !== undefined || lens.includeAntiAliasing !== undefined);
  const explored = useLatest(departs ? JSON.stringify(lens) : undefined, () => explore(inspection, lens), releaseDifference);
  const difference = explored.value ?? inspection.difference;
  const segments = difference?.segments;

  const rig = useRig(extent(inspection, difference), difference?.regions ?? noRegions, linkedSpot());
  useSpotInLink(rig, link);
  const blink = useBlink(mode === "blink");
  const cause = pointing.cause.value;
  pointing.visit = (visited) => {
    const [box] = [...elementBoxes(visited, "head", segments), ...elementBoxes(visited, "base", segments)];
    if (box) rig.move((camera, view) => approach(camera, box, view));
  };
  const scenes = useMemo(() => arrange(inspection, difference, chosen, blink.side, cause), [inspection, difference, chosen, blink.side, cause]);
  const mapped = useMemo(() => overview(inspection, segments), [inspection, segments]);
  const marked = rig.regions.length > 0 || inspection.rules.ignore || inspection.base?.masks[0] || inspection.head?.masks[0];
  return (
    <>
      {difference && exploring.value && <ExploreBar rules={inspection.rules} difference={difference} stale={explored.stale} />}
      {explored.value && lens.align && <AlignmentSummary difference={explored.value} />}
      {explored.problem && <p class="banner" data-status="failed" role="alert">The images could not be compared again: {explored.problem.detail ?? explored.problem.title}</p>}
      <Stage rig={rig} scenes={scenes} overview={mapped} pinned={pixel} onTap={(tapped) => pixel && pin(tapped)}>
        {mode === "swipe" && <SwipeHandle />}
        {pixel && <Inspector inspection={inspection} segments={segments} rig={rig} pinned={pixel} />}
      </Stage>
      <div class="dock">
        {mode === "overlay" && <Legend />}
        {mode === "swipe" && <MixSlider label="Position of the divider" reversed />}
        {mode === "onion" && <MixSlider label="Opacity of the head" />}
        {mode === "blink" && <BlinkControls {...blink} />}
        {rig.regions.length > 0 && <RegionControls rig={rig} />}
        <div class="dock-group">
          {marked && <ActionButton action="highlight" icon="highlight" pressed={chosen.outlines} run={() => adjust({ outlines: chosen.outlines ? "off" : undefined })} />}
          <InspectorButton rig={rig} />
        </div>
        <ZoomControls rig={rig} pinned={pixel} nudge={(from, step) => nudgePixel(rig, from, step)} />
      </div>
    </>
  );
}

/** Writes the reader's place into the link once the camera rests. */
function useSpotInLink({ spot }: Rig, link: () => Route): void {
  const latest = useRef(link);
  latest.current = link;
  useLayoutEffect(
    () =>
      effect(() => {
        const place = spot.value;
        const timer = place && setTimeout(() => adjust({ ...latest.current(), at: spotParameter(place) }), settleMs);
        return () => clearTimeout(timer);
      }),
    [spot],
  );
}
