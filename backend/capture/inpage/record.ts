// Records a page in motion, by stepping the virtual clock and its animations together.

import { now, pendingTimers } from "./clock";
import { ask } from "./host";
import { findMasks, paintMasks } from "./masks";
import { nameOf } from "./notes";
import { changes, queryAll, roots } from "./roots";
import { pass, quiet } from "./settle";
import { HORIZON_MS, type Outcome, type ShotOptions } from "./shoot";
import { hideCaret, seekAnimations } from "./stillness";

const INTERVAL_MS = 100;
const LONGEST_MS = 6000;
const MAX_NAMED = 3;

/** Films until the subject is `rendered` and nothing more is due, or until time is up. */
export async function record(options: ShotOptions, rendered: () => boolean): Promise<Outcome> {
  await quiet();
  const start = now();
  const mutated = new Set<Element>();
  const observer = new MutationObserver((records) => {
    for (const { target } of records) mutated.add(target.nodeType === Node.ELEMENT_NODE ? (target as Element) : (target.parentElement ?? document.body));
  });
  let [filmed, drawing] = [-1, false];
  for (let at = 0; ; at += INTERVAL_MS) {
    const animated = seekAnimations();
    const due = pendingTimers().filter((timer) => timer.delay <= HORIZON_MS);
    if (changes() !== filmed || animated.length > 0 || drawing) {
      const undo = [hideCaret(), paintMasks(findMasks(options.mask ?? [], options.maskFrames))];
      await ask({ ask: "frame", at, clip: { width: innerWidth, height: innerHeight, overflows: false } });
      for (const restore of undo) restore();
      filmed = changes();
    }
    drawing = due.some((timer) => timer.at <= start + at + INTERVAL_MS);
    const resting = rendered() && animated.length === 0 && due.length === 0;
    if (resting || at >= LONGEST_MS) {
      observer.disconnect();
      const moving = new Set([...animated, ...mutated, ...(drawing ? queryAll("canvas") : [])]);
      const names = [...new Set([...moving].filter((element) => element.isConnected).map(nameOf))];
      return resting ? {} : { cutOffAt: at, moving: names.slice(0, MAX_NAMED) };
    }
    if (at >= LONGEST_MS - 10 * INTERVAL_MS) {
      for (const root of roots()) observer.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    }
    await pass(Math.max(0, start + at + INTERVAL_MS - now()));
  }
}
