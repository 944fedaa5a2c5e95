import { Chip } from "./Chip.js";

export default { title: "Chip", component: Chip };
export const One = {};
