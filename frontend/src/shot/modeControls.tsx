// The controls that belong to one way of looking.
import { signal } from "@preact/signals";
import { useLayoutEffect, useState } from "preact/hooks";
import { adjust } from "../route";
import { tooltip, useShortcuts } from "../shortcuts";
import { dragWithinParent } from "../stage/gestures";
import { ActionButton } from "../ui/controls";
import { Icon } from "../ui/Icon";
import type { SideName } from "./alignment";
import { commit, draft, look, palettes } from "./look";

const mixStep = 0.1;
/** Slow enough to stay well under three flashes a second. */
const blinkMs = 600;

function mixParameter(mix: number) {
  return { mix: String(Number(Math.max(0, Math.min(1, mix)).toFixed(3))) };
}

/** A reversed slider follows the swipe's divider, which shows more of the base as it goes right. */
export function MixSlider({ label, reversed = false }: { label: string; reversed?: boolean }) {
  const { mix } = look.value;
  const turn = (value: number) => (reversed ? 1 - value : value);
  const shift = (by: number) => commit(mixParameter(turn(turn(look.value.mix) + by)));
  useShortcuts({ slide: ({ key }) => shift(key === "[" ? -mixStep : mixStep) });
  return (
    <label class="dock-group wide blend" title={tooltip("slide")}>
      {reversed ? "Divider" : "Base"}
      <input
        type="range" aria-label={label} min={0} max={1} step={0.01} value={turn(mix)}
        onInput={(event) => draft(mixParameter(turn(event.currentTarget.valueAsNumber)))}
        onChange={() => commit()}
      />
      {!reversed && "Head"}
    </label>
  );
}

/** The pointer's way to move the divider. The slider is the keyboard's. */
export function SwipeHandle() {
  return (
    <div class="divider" aria-hidden="true" style={{ left: `${100 * (1 - look.value.mix)}%` }} {...dragWithinParent(({ x }) => draft(mixParameter(1 - x)))} onLostPointerCapture={() => commit()}>
      <span><Icon name="slide" /></span>
    </div>
  );
}

/** Nothing moves unasked for a reader who prefers reduced motion. */
export const playing = signal(!matchMedia("(prefers-reduced-motion: reduce)").matches);

export function PlayButton() {
  return <ActionButton action="play" icon={playing.value ? "pause" : "play"} pressed={playing.value} run={() => (playing.value = !playing.value)} />;
}

interface Blink {
  side: SideName;
  show: (side: SideName) => void;
}

export function useBlink(shown: boolean): Blink {
  const [side, setSide] = useState<SideName>("head");
  const running = shown && playing.value;
  useLayoutEffect(() => {
    const timer = running ? setInterval(() => setSide((last) => (last === "head" ? "base" : "head")), blinkMs) : undefined;
    return () => clearInterval(timer);
  }, [running]);
  const show = (chosen: SideName) => {
    playing.value = false;
    setSide(chosen);
  };
  return { side, show };
}

export function BlinkControls({ side, show }: Blink) {
  useShortcuts({ slide: ({ key }) => show(key === "[" ? "base" : "head") });
  return (
    <div class="dock-group wide" role="group" aria-label="Blinking">
      <PlayButton />
      <button type="button" class="tool" aria-pressed={side === "base"} title={tooltip("slide")} onClick={() => show("base")}>Base</button>
      <button type="button" class="tool" aria-pressed={side === "head"} title={tooltip("slide")} onClick={() => show("head")}>Head</button>
    </div>
  );
}

export function Legend() {
  const { palette } = look.value;
  const change = () => adjust({ colours: palettes[palettes.indexOf(palette) + 1]?.name });
  return (
    <div class="dock-group wide legend">
      <span><i class="swatch" style={{ "--colour": palette.changed }} />Changed</span>
      <span><i class="swatch" style={{ "--colour": palette.excused }} />Anti-aliasing</span>
      <ActionButton action="colours" icon="drop" run={change} />
    </div>
  );
}
