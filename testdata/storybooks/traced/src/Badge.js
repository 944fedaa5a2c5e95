import { accent } from "./accent.js";
import { box } from "./box.js";

export const Badge = () => box({ background: accent });
