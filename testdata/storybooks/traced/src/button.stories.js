import { Button } from "./Button.js";

export default { title: "Button", component: Button };
export const One = {};
export const Two = {};
