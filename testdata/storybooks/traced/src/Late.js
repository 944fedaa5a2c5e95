import { box } from "./box.js";

export default () => box({ background: "#808080" });
