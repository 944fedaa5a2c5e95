import { Padded } from "./Padded.js";

export default { title: "Padded", component: Padded };
export const One = {};
