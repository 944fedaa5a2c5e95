// How the reader has chosen to look at shots. All of it is in the link, and a value that makes no sense is ignored.
import { computed, signal } from "@preact/signals";
import type { Lens } from "../engine/protocol";
import { adjust, type Route, route } from "../route";
import type { Point, Spot } from "../stage/camera";

export const modes = ["side", "overlay", "swipe", "onion", "blink"] as const;

export type Mode = (typeof modes)[number];

/** In each pair the colours differ in lightness as well as hue, and none sets red against green. */
export const palettes = [
  { name: "magenta", changed: "#d00088", excused: "#ffc857", outline: "#e0189a" },
  { name: "blue", changed: "#0050e0", excused: "#ffa033", outline: "#2b76ff" },
  { name: "black", changed: "#000000", excused: "#40c8f0", outline: "#767676" },
] as const;

export type Palette = (typeof palettes)[number];

export interface Look {
  mode: Mode;
  /** How much of the head a swipe or an onion skin shows, from 0 to 1. */
  mix: number;
  outlines: boolean;
  palette: Palette;
  lens: Lens;
  pixel: Point | undefined;
}

/** Values that are still being dragged. Browsers limit how often the address may change. */
const drafts = signal<Route>({});

export function draft(change: Route): void {
  drafts.value = { ...drafts.value, ...change };
}

export function commit(change: Route = {}): void {
  adjust({ ...drafts.value, ...change });
  drafts.value = {};
}

function parameter(name: keyof Route) {
  return computed(() => drafts.value[name] ?? route.value[name]);
}

// Each is its own signal, so that a change elsewhere in the link repaints nothing.
const [mode, mix, outlines, colours, threshold, aa, align, pixel] = [
  parameter("mode"), parameter("mix"), parameter("outlines"), parameter("colours"), parameter("threshold"), parameter("aa"), parameter("align"), parameter("pixel"),
];

export const look = computed<Look>(() => {
  const [x, y] = numbers(pixel.value).map(Math.floor);
  return {
    mode: modes.find((name) => name === mode.value) ?? "side",
    mix: fraction(mix.value) ?? 0.5,
    outlines: outlines.value !== "off",
    palette: palettes.find(({ name }) => name === colours.value) ?? palettes[0],
    lens: {
      threshold: fraction(threshold.value),
      includeAntiAliasing: aa.value === "count" ? true : aa.value === "ignore" ? false : undefined,
      align: align.value === "on",
    },
    pixel: x === undefined || y === undefined ? undefined : { x, y },
  };
});

export function linkedSpot(): Spot | undefined {
  const [x, y, scale] = numbers(route.peek().at);
  return x === undefined || y === undefined || !scale ? undefined : { x, y, scale };
}

export function spotParameter({ x, y, scale }: Spot): string {
  return [x.toFixed(1), y.toFixed(1), scale.toPrecision(3)].map(Number).join("_");
}

export function pixelParameter({ x, y }: Point): string {
  return `${x}_${y}`;
}

/** Numbers are joined by underscores, which a URL does not escape. */
function numbers(text: string | undefined): number[] {
  const values = text?.split("_").map(Number) ?? [];
  return values.every(Number.isFinite) ? values : [];
}

function fraction(text: string | undefined): number | undefined {
  return numbers(text).find((value) => value >= 0 && value <= 1);
}
