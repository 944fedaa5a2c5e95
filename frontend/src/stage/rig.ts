// The state that a stage's panes and controls share.
import { computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { useMemo, useState } from "preact/hooks";
import type { Box } from "../manifest";
import { type Camera, confine, contains, inSight, lookAt, opening, pixelAt, type Point, type Size, type Spot, spotOf, type View } from "./camera";

export interface Rig {
  /** The extent of all the scenes together. */
  image: Size;
  regions: Box[];
  pane: Signal<Size>;
  view: ReadonlySignal<View>;
  camera: ReadonlySignal<Camera>;
  /** Where the reader has gone. Until then the camera follows the pane's size. */
  spot: Signal<Spot | undefined>;
  /** The region that was last jumped to. */
  region: Signal<Box | undefined>;
  /** The pixel under the mouse. */
  hovered: Signal<Point | undefined>;
  move(to: (from: Camera, within: View) => Camera): void;
}

/** The reader's place outlasts a change of image or regions, as when the threshold moves. */
export function useRig({ width, height }: Size, regions: Box[], start: Spot | undefined): Rig {
  const [state] = useState(() => ({
    pane: signal<Size>({ width: 0, height: 0 }),
    spot: signal(start),
    region: signal<Box | undefined>(undefined),
    hovered: signal<Point | undefined>(undefined),
  }));
  // oxlint-disable-next-line exhaustive-deps -- the view must not jump with each new threshold
  const first = useMemo(() => regions[0], [height]);
  return useMemo(() => {
    const image = { width, height };
    const view = computed<View>(() => ({ pane: state.pane.value, image }));
    const camera = computed(() => (state.spot.value ? confine(lookAt(state.spot.value, view.value), view.value) : opening(view.value, first)));
    const move: Rig["move"] = (to) => void (state.spot.value = spotOf(to(camera.value, view.value), view.value));
    return { ...state, image, regions, view, camera, move };
  }, [state, width, height, regions, first]);
}

/** The pixel in sight that the reader most likely means: the pinned one, the middle of a region, or that of the pane. */
export function interestOf({ camera, view, image, region, regions }: Rig, pinned: Point | undefined): Point {
  const { pane } = view.value;
  const middles = [region.value, ...regions].map((box) => box && { x: box.x + (box.width >> 1), y: box.y + (box.height >> 1) });
  const middle = pixelAt(camera.value, { x: pane.width / 2, y: pane.height / 2 });
  return [pinned, ...middles].find((pixel) => pixel && contains(image, pixel) && inSight(camera.value, pixel, view.value)) ?? middle;
}
