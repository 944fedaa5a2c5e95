// Measures, from inside the browser, what decides how it draws text.

import { digest } from "./digest";

const FAMILIES = `serif, sans-serif, monospace, cursive, fantasy, system-ui, ui-monospace, emoji, math, Arial, Helvetica,
  Helvetica Neue, Times New Roman, Georgia, Courier New, Verdana, Segoe UI, Roboto, Inter, Noto Sans, Ubuntu, Menlo, Consolas`;
const SCRIPTS = "Ж λ 漢 あ 한 ع א ก अ 😀 → ✓";

export async function environment(): Promise<Record<string, string>> {
  const families = FAMILIES.split(/,\s+/);
  const [width, line] = [320, 20];
  const context = new OffscreenCanvas(width, line * (families.length + 1)).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error("the browser has no 2D canvas");
  for (const [index, family] of ["sans-serif", ...families].entries()) {
    context.font = `16px ${family}`;
    context.fillText(index === 0 ? SCRIPTS : "Hamburgefonstiv 0123 &@", 0, line * index + 15);
  }
  const { data } = context.getImageData(0, 0, width, context.canvas.height);
  const { locale, timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  return {
    platform: navigator.platform,
    fonts: digest(new Uint32Array(data.buffer)).toString(16),
    scale: String(devicePixelRatio),
    colorScheme: matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light",
    locale,
    timeZone,
  };
}
