import { padding } from "spacing";
import { box } from "./box.js";

export const Padded = () => box({ background: "#707070", padding });
