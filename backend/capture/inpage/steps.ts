// Waits for, points at and types into the elements that the configuration names.

import { ask } from "./host";
import { wantFrame } from "./observers";
import { pageBox, select } from "./roots";
import { pass, runUntil } from "./settle";

export interface Step {
  click?: string;
  hover?: string;
  type?: string;
  text?: string;
}

const WAIT_MS = 10_000;
const STEP_MS = 500;
const LEAVING = ["mouseout", "mouseleave", "mousemove", "pointerout", "pointerleave", "pointermove"];

export async function waitFor(selector: string): Promise<Element> {
  const find = () =>
    select(selector).find((element) => element.checkVisibility({ visibilityProperty: true }) && element.getClientRects().length > 0);
  await runUntil(() => find() !== undefined, WAIT_MS);
  const element = find();
  if (!element) throw new Error(`nothing visible matches ${JSON.stringify(selector)} after ${WAIT_MS / 1000} s`);
  return element;
}

/** Does one step. After the last, what is hovered stays so while the page scrolls back to its top. */
export async function perform({ click, hover, type, text = "" }: Step, last: boolean): Promise<void> {
  const element = await waitFor(click ?? hover ?? type ?? "");
  const view = element.getBoundingClientRect();
  if (view.top < 0 || view.left < 0 || view.bottom > innerHeight || view.right > innerWidth) {
    element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    wantFrame();
    await pass(STEP_MS);
  }
  const box = pageBox(element);
  const { pageLeft = 0, pageTop = 0 } = visualViewport ?? {};
  await ask({ ask: "pointer", x: box.x + box.width / 2 - pageLeft, y: box.y + box.height / 2 - pageTop, click: !hover });
  if (type) await ask({ ask: "type", text });
  wantFrame();
  await pass(STEP_MS);
  if (!last) return;
  if (hover) for (const event of LEAVING) addEventListener(event, (e) => e.stopImmediatePropagation(), true);
  await ask({ ask: "lift", hover: Boolean(hover) });
}
