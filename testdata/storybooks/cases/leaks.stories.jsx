import { useEffect } from "react";
import preview from "./.storybook/preview";

const meta = preview.meta({ title: "Leaks" });

function Probe() {
  const state = [document.activeElement.tagName, localStorage.length, sessionStorage.length, document.cookie, document.body.className];
  state.push(window.leaked, window.__FLAGS__?.beta, innerWidth, navigator.onLine, location.pathname, fetch.mocked, Date.now(), Math.random(), document.documentElement.dataset.theme);
  return <p className="probe">{state.join("|")}</p>;
}

function Leak({ run }) {
  useEffect(() => void run(), [run]);
  return <input autoFocus />;
}

const add = (parent, tag, textContent) => parent.append(Object.assign(document.createElement(tag), { textContent }));
const leak = (run) => ({ render: () => <Leak run={run} /> });
const probe = { render: () => <Probe /> };

export const First = meta.story(probe);
export const Storage = meta.story(
  leak(() => {
    localStorage.a = sessionStorage.a = window.leaked = 1;
    window.__FLAGS__ = { beta: true };
    history.pushState(null, "", "/elsewhere/");
    Math.random();
    setTimeout(() => {
      throw new Error("thrown late");
    }, 8000);
  }),
);
export const AfterStorage = meta.story(probe);
export const Attributes = meta.story(leak(() => document.body.classList.add((document.documentElement.dataset.theme = "dark"))));
export const AfterAttributes = meta.story(probe);
export const Cookie = meta.story(leak(() => (document.cookie = "a=1")));
export const AfterCookie = meta.story(probe);
export const Style = meta.story(leak(() => add(document.head, "style", ".probe { color: red }")));
export const AfterStyle = meta.story(probe);
export const Stray = meta.story(leak(() => add(document.body, "div", "Left behind")));
export const AfterStray = meta.story(probe);
export const Loop = meta.story(leak(() => setInterval(() => document.querySelector(".probe")?.append("!"), 500)));
export const AfterLoop = meta.story(probe);
export const Width = meta.story(leak(() => (window.innerWidth = 320)));
export const AfterWidth = meta.story(probe);
export const Offline = meta.story(leak(() => Object.defineProperty(navigator, "onLine", { value: false })));
export const AfterOffline = meta.story(probe);
export const Patch = meta.story(leak(() => (window.fetch = Object.assign(() => {}, { mocked: true }))));
export const AfterPatch = meta.story(probe);
