import { Gap } from "./Gap.js";

export default { title: "Gap", component: Gap };
export const One = {};
