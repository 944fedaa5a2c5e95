// The theme follows the system until the reader picks the other one.
import { withStorage } from "./storage";

const storageKey = "onionskin.theme";
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const root = document.documentElement;

function systemTheme(): string {
  return systemDark.matches ? "dark" : "light";
}

export function followTheme(): void {
  const apply = () => (root.dataset["theme"] = withStorage((s) => s.getItem(storageKey)) ?? systemTheme());
  systemDark.addEventListener("change", apply);
  apply();
}

export function switchTheme(): void {
  const theme = root.dataset["theme"] === "dark" ? "light" : "dark";
  root.dataset["theme"] = theme;
  withStorage((s) => (theme === systemTheme() ? s.removeItem(storageKey) : s.setItem(storageKey, theme)));
}
