import { box } from "./box.js";
import "./tile.css";

export const Tile = () => box({}, "tile");
