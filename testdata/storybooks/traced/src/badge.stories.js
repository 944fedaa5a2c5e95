import { Badge } from "./Badge.js";

export default { title: "Badge", component: Badge };
export const One = {};
