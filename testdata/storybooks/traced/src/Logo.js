import { box } from "./box.js";

export const Logo = () => box({ background: "url(logo.svg)" });
