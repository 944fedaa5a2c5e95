import { useEffect, useState } from "react";
import { expect, waitFor } from "storybook/test";
import preview from "./.storybook/preview";

function Counter() {
  const [count, setCount] = useState(0);
  return <button onClick={() => setTimeout(() => setCount(count + 1), 500)}>Clicked {count}</button>;
}

// Nothing on the virtual clock waits for this.
function Unseen() {
  const [text, setText] = useState("Waiting");
  useEffect(() => AbortSignal.timeout(1500).addEventListener("abort", () => setText("Done")), []);
  return <p>{text}</p>;
}

function Toast() {
  const [shown, setShown] = useState(true);
  useEffect(() => void setTimeout(() => setShown(false), 2000), []);
  return shown && <p>Done</p>;
}

function Copy() {
  const [done, setDone] = useState(false);
  return <p onClick={() => (setDone(true), setTimeout(() => setDone(false), 2000))}>{done ? "Done" : "Copy"}</p>;
}

const meta = preview.meta({ title: "Play", component: Counter });
const wrong = () => expect("apples").toBe("pears");

export const Clicks = meta.story({
  async play({ canvas, userEvent }) {
    await userEvent.click(canvas.getByRole("button"));
    await canvas.findByText("Clicked 1");
    document.activeElement.blur();
  },
});
export const Clicked = meta.story({ render: () => <button>Clicked {1}</button> });
export const Fails = meta.story({ play: wrong });
export const Flaky = meta.story({ play: wrong, parameters: { onionskin: { flaky: true } } });
export const Untouched = meta.story({});
export const Hangs = meta.story({ play: () => new Promise(() => {}) });
export const Throws = meta.story({
  render() {
    throw new Error("no such prop");
  },
});
export const NeedsRealTime = meta.story({ render: () => <Unseen />, play: ({ canvas }) => waitFor(() => canvas.getByText("Done"), { timeout: 2500 }) });
export const Dismisses = meta.story({ render: () => <Toast /> });
export const Reverts = meta.story({ render: () => <Copy />, play: ({ canvas }) => canvas.getByText("Copy").click() });
export const Done = meta.story({ render: () => <p>Done</p> });
export const PhoneOnly = meta.story({ globals: { viewport: "mobile1" }, play: () => expect(innerWidth).toBe(320) });

Untouched.test("passes", ({ canvas }) => expect(canvas.getByRole("button")).toBeVisible());
Untouched.test("fails", wrong);
