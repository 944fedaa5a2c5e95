// The cause that the reader points at, which the list of causes sets and the stage outlines.
import { computed, signal } from "@preact/signals";
import type { Cause } from "../engine/protocol";
import type { Box } from "../manifest";
import { place, runsOf, type SideName } from "../shot/alignment";
import type { Difference } from "../shot/study";

export class Pointing {
  readonly hovered = signal<Cause | undefined>(undefined);
  readonly focused = signal<Cause | undefined>(undefined);
  readonly cause = computed(() => this.hovered.value ?? this.focused.value);
  /** Set by the stage, to bring a cause's elements into view. */
  visit: ((cause: Cause) => void) | undefined;
}

/** Where a side's elements are shown. One that a band cuts in parts still has one box. */
export function elementBoxes(cause: Cause | undefined, side: SideName, segments: Difference["segments"]): Box[] {
  const runs = runsOf(segments, side);
  return (cause?.[side] ?? []).flatMap((box) => {
    const parts = place(runs, box);
    const [first, last] = [parts[0], parts.at(-1)];
    return first && last ? [{ ...first, height: last.y + last.height - first.y }] : [];
  });
}
