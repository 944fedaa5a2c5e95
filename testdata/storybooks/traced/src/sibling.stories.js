import { Sibling } from "./Sibling.js";

export default { title: "Sibling", component: Sibling };
export const One = {};
