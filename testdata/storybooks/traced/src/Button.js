import { box } from "./box.js";

export const Button = () => box({ background: "#505050" });
