import { Lazy } from "./Lazy.js";

export default { title: "Lazy", component: Lazy };
export const One = {};
