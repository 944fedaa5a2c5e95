import { useEffect, useState } from "react";
import preview from "./.storybook/preview";

const meta = preview.meta({
  title: "Parameters",
  render: (_, { globals }) => <div className="box" style={{ width: 100, height: 50, background: globals.theme === "dark | 夜" ? "#04c" : "#c20" }} />,
});
const shows = (text) => () => <div style={{ width: 100, height: 50, background: text() ? "#04c" : "#c20" }} />;

function Slow() {
  const [done, setDone] = useState(false);
  useEffect(() => void setTimeout(() => setDone(true), 5000), []);
  return shows(() => done)();
}

export const Plain = meta.story({});
export const Namesake = meta.story({ name: "Plain", globals: { theme: "dark | 夜" } });
export const Modes = meta.story({ parameters: { onionskin: { modes: { "night/夜 @2": { theme: "dark | 夜" }, day: { theme: "light" } } } } });
export const AfterModes = meta.story({});
export const Rotated = meta.story({ globals: { viewport: { value: "kiosk", isRotated: true } }, render: shows(() => innerWidth === 900) });
export const Skipped = meta.story({ parameters: { chromatic: { disableSnapshot: true } } });
export const Masked = meta.story({ parameters: { lostpixel: { mask: [{ selector: ".box" }] } } });
export const BadMask = meta.story({ parameters: { onionskin: { mask: "div[" } } });
export const Delayed = meta.story({ parameters: { chromatic: { delay: 5000 } }, render: () => <Slow /> });
export const Chromatic = meta.story({ render: shows(() => /chromatic=true/.test(location.href)) });
export const Print = meta.story({ parameters: { chromatic: { media: "print" } }, render: shows(() => matchMedia("print").matches) });
