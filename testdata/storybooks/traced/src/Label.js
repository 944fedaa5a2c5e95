import { box } from "./box.js";

export const Label = () => box({ background: "#606060" });
