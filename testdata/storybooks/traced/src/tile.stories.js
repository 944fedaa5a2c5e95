import { Tile } from "./Tile.js";

export default { title: "Tile", component: Tile };
export const One = {};
