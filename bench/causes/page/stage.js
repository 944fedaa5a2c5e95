// Renders one scene of a library with one edit. A pending edit is the side before it is made.
import { createElement } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { state } from "./jsx-dev-runtime.js";

export function picture(slot) {
  const { edit } = state;
  const edited = edit.slot === slot && (edit.how === "file" || !edit.pending);
  return edited ? edit.file : `pictures/${slot}.png`;
}

export function stage({ scenes, extras, wrap = (scene) => scene }) {
  const sheet = document.head.appendChild(document.createElement("style"));
  let root;
  function show(scene, edit, probing) {
    root?.unmount();
    Object.assign(state, { edit, probing, extras, sites: new Map() });
    const made = edit.pending ? {} : edit;
    sheet.textContent = made.how === "rule" ? `:root${made.selector ? ` ${made.selector}` : ""} { ${made.property}: ${made.value} }` : "";
    root = createRoot(document.querySelector("#root"));
    flushSync(() => root.render(wrap(createElement(scenes[scene]), made)));
  }
  window.stage = { show, state, scenes: Object.keys(scenes), extras: extras.length };
  const page = document.querySelector("#page");
  if (page) show(...JSON.parse(page.textContent));
}
