import { effect } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { contains, pan, pixelAt, type Point, zoom } from "./camera";
import { watchGestures } from "./gestures";
import { Minimap } from "./Minimap";
import { paint } from "./paint";
import { free } from "./picture";
import type { Rig } from "./rig";
import type { Layer, Scene } from "./scene";

interface StageProps {
  rig: Rig;
  /** One pane is shown for each scene. */
  scenes: Scene[];
  /** What the minimap shows. */
  overview: Layer[];
  /** The pixel that the reader inspects when the mouse is over no other. */
  pinned: Point | undefined;
  onTap: (pixel: Point) => void;
  /** Lies over the first pane. */
  children?: ComponentChildren;
}

/** Panes that zoom and pan together. */
export function Stage({ scenes, overview, children, ...shared }: StageProps) {
  return (
    <div class="stage" data-inspecting={shared.pinned !== undefined}>
      <div class="panes">
        {scenes.map((scene, index) => <Pane key={index} scene={scene} {...shared}>{index === 0 && children}</Pane>)}
      </div>
      <Minimap rig={shared.rig} layers={overview} colour={scenes[0]?.outlineColour} />
    </div>
  );
}

function Pane({ rig, scene, pinned, onTap, children }: Omit<StageProps, "scenes" | "overview"> & { scene: Scene }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const latest = useRef({ rig, onTap });
  latest.current = { rig, onTap };
  useLayoutEffect(() => {
    const element = canvas.current;
    const room = element?.parentElement;
    if (!element || !room) return undefined;
    const measure = () => {
      const { pane } = latest.current.rig;
      const { clientWidth: width, clientHeight: height } = room;
      // Panes can differ by a rounded pixel, which is not worth a second painting.
      if (Math.abs(pane.peek().width - width) > 1 || Math.abs(pane.peek().height - height) > 1) pane.value = { width, height };
    };
    const observer = new ResizeObserver(measure);
    observer.observe(room);
    measure();
    const pixelUnder = (point: Point | undefined) => {
      const pixel = point && pixelAt(latest.current.rig.camera.value, point);
      return pixel && contains(latest.current.rig.image, pixel) ? pixel : undefined;
    };
    const stop = watchGestures(element, {
      pan: (by) => latest.current.rig.move((camera, view) => pan(camera, by, view)),
      zoom: (factor, anchor) => latest.current.rig.move((camera, view) => zoom(camera, camera.scale * factor, view, anchor)),
      hover: (point) => (latest.current.rig.hovered.value = pixelUnder(point)),
      tap: (point) => {
        const pixel = pixelUnder(point);
        if (pixel) latest.current.onTap(pixel);
      },
    });
    return () => {
      observer.disconnect();
      stop();
      free(element);
    };
  }, []);
  useLayoutEffect(
    () =>
      effect(() => {
        const focus = { region: rig.region.value, pixel: pinned && (rig.hovered.value ?? pinned) };
        if (canvas.current) paint(canvas.current, rig.pane.value, scene, rig.camera.value, focus);
      }),
    [rig, scene, pinned],
  );
  return (
    <figure class="pane">
      <figcaption>{scene.label}</figcaption>
      <div>
        <canvas ref={canvas} role="img" aria-label={scene.label} />
        {children}
      </div>
    </figure>
  );
}
