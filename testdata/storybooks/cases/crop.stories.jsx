import { useEffect, useRef } from "react";
import { createPortal } from "react-dom";
import preview from "./.storybook/preview";

const meta = preview.meta({ title: "Crop" });
const box = { width: 100, height: 50, background: "#c20" };
const story = (render) => ({ render });

export const Box = meta.story(story(() => <div style={box} />));
export const Moved = meta.story(story(() => <div style={{ ...box, marginLeft: 1 }} />));
export const Shadow = meta.story(story(() => <div style={{ ...box, boxShadow: "30px 40px 40px black" }} />));
export const Filter = meta.story(story(() => <div style={{ filter: "drop-shadow(40px 30px 12px black)" }}><div style={box} /></div>));
export const Portal = meta.story(story(() => createPortal(<div style={{ ...box, position: "fixed", left: 500, top: 300 }} />, document.body)));
export const Scroller = meta.story(story(() => <div style={{ width: 100, height: 50, overflow: "auto" }}><div style={{ ...box, width: 900, height: 3000 }} /></div>));
export const Tall = meta.story(story(() => <div style={{ ...box, height: 2000 }} />));
export const Empty = meta.story(story(() => null));
export const Tooltip = meta.story(
  story(() => (
    <b className="tip" style={{ position: "relative" }}>
      <style>{`.tip::after { content: "Help"; position: absolute; left: 200px; top: 90px; padding: 20px; background: gold; transform: translate(60px, 60px) }`}</style>
      ?
    </b>
  )),
);

function Modal() {
  const dialog = useRef();
  useEffect(() => dialog.current.showModal(), []);
  return <dialog ref={dialog}>Sure?</dialog>;
}
export const Dialog = meta.story(story(() => <Modal />));
