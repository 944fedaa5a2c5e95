import { Label } from "./Label.js";

export default { title: "Label", component: Label };
export const One = {};
