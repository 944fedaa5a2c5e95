import { Logo } from "./Logo.js";

export default { title: "Logo", component: Logo };
export const One = {};
