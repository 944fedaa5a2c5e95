import { Card } from "./Card.js";

export default { title: "Card", component: Card };
export const One = {};
