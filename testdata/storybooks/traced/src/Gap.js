import { box } from "./box.js";

export const Gap = () => box({ background: "url(absent.svg)" });
