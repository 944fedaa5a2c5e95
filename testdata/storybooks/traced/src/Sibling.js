import { shade } from "../packages/sibling/index.js";
import { box } from "./box.js";

export const Sibling = () => box({ background: shade });
