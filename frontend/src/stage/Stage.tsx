import { computed, effect, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Box } from "../manifest";
import { tooltip, useShortcuts } from "../shortcuts";
import { ActionButton } from "../ui/controls";
import { count } from "../wording";
import { approach, type Camera, centre, confine, fit, opening, pan, type Size, type View, zoom } from "./camera";
import { watchGestures } from "./gestures";
import { paint, type Scene } from "./paint";

interface StageProps {
  /** One pane is shown for each scene. */
  scenes: Scene[];
  /** The extent of all the scenes together. */
  image: Size;
  regions: Box[];
  /** More controls for the stage's dock. */
  children?: ComponentChildren;
}

const zoomStep = Math.SQRT2;

/** The state that a stage's panes and controls share. */
function createRig(image: Size, regions: Box[]) {
  const pane = signal<Size>({ width: 0, height: 0 });
  // Until the reader moves, the camera follows the pane's size.
  const moved = signal<Camera | undefined>(undefined);
  const view = computed<View>(() => ({ pane: pane.value, image }));
  const camera = computed(() => (moved.value ? confine(moved.value, view.value) : opening(view.value, regions[0])));
  const move = (to: (from: Camera, within: View) => Camera) => void (moved.value = to(camera.value, view.value));
  return { image, regions, pane, camera, move, region: signal<Box | undefined>(undefined) };
}

type Rig = ReturnType<typeof createRig>;

/** Panes that zoom and pan together. */
export function Stage({ scenes, image, regions, children }: StageProps) {
  const rig = useMemo(() => createRig(image, regions), [image, regions]);
  return (
    <div class="stage">
      <div class="panes">
        {scenes.map((scene, index) => <Pane key={index} rig={rig} scene={scene} />)}
      </div>
      <Rail rig={rig} />
      <div class="dock">
        {children}
        {regions.length > 0 && <RegionControls rig={rig} />}
        <ZoomControls rig={rig} />
      </div>
    </div>
  );
}

function Pane({ rig, scene }: { rig: Rig; scene: Scene }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const element = canvas.current;
    if (!element) return undefined;
    const measure = () => void (rig.pane.value = { width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    const stop = watchGestures(element, {
      pan: (by) => rig.move((camera, view) => pan(camera, by, view)),
      zoom: (factor, anchor) => rig.move((camera, view) => zoom(camera, camera.scale * factor, view, anchor)),
    });
    return () => {
      observer.disconnect();
      stop();
    };
  }, [rig]);
  useLayoutEffect(
    () => effect(() => void (canvas.current && paint(canvas.current, rig.pane.value, scene, rig.camera.value, rig.region.value))),
    [rig, scene],
  );
  return (
    <figure class="pane">
      <figcaption>{scene.label}</figcaption>
      <div><canvas ref={canvas} role="img" aria-label={scene.label} /></div>
    </figure>
  );
}

/** A scrollbar that marks the changed regions, for an image taller than its pane. */
function Rail({ rig }: { rig: Rig }) {
  const { y, scale } = rig.camera.value;
  const shown = rig.pane.value.height / scale;
  if (shown >= rig.image.height) return null;
  const span = (top: number, height: number) => ({ top: `clamp(0%, ${(100 * top) / rig.image.height}%, 100% - 8px)`, height: `${(100 * height) / rig.image.height}%` });
  const scrub = (event: PointerEvent) => {
    const rail = event.currentTarget as HTMLElement;
    if (event.type === "pointerdown") rail.setPointerCapture(event.pointerId);
    if (!rail.hasPointerCapture(event.pointerId)) return;
    const at = { x: 0, y: (event.offsetY / rail.clientHeight) * rig.image.height, width: 0, height: 0 };
    rig.move((camera, view) => ({ ...centre(camera, at, view), x: camera.x }));
  };
  return (
    <div class="rail" aria-hidden="true" onPointerDown={scrub} onPointerMove={scrub}>
      <b style={span(-y / scale, shown)} />
      {rig.regions.map((box, index) => <i key={index} style={span(box.y, box.height)} />)}
    </div>
  );
}

function RegionControls({ rig }: { rig: Rig }) {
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

function ZoomControls({ rig }: { rig: Rig }) {
  const { scale } = rig.camera.value;
  const zoomTo = (wanted: number) => rig.move((camera, view) => zoom(camera, wanted, view));
  const fitWidth = () => rig.move((camera, view) => zoom(camera, fit(view).scale, view));
  const scroll = (pages: number) => rig.move((camera, view) => pan(camera, { x: 0, y: -0.9 * pages * view.pane.height }, view));
  useShortcuts({ fit: fitWidth, actualSize: () => zoomTo(1), pageDown: () => scroll(1), pageUp: () => scroll(-1) });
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
