// Draws that depend only on the seed.
import { createHash } from "node:crypto";

export function random(seed) {
  let count = 0;
  const fraction = () => createHash("sha256").update(`${seed} ${count++}`).digest().readUInt32BE() / 2 ** 32;
  const int = (low, high) => low + Math.floor(fraction() * (high - low + 1));
  const channels = () => [int(0, 255), int(0, 255), int(0, 255)];
  return {
    fraction,
    int,
    channels,
    pick: (list) => list[int(0, list.length - 1)],
    px: (low, high) => `${int(low, high)}px`,
    colour: () => `rgb(${channels().join(", ")})`,
  };
}
