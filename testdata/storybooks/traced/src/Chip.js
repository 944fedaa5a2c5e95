import { accent } from "./accent.js";
import { box } from "./box.js";

export const Chip = () => box({ background: accent, width: 30 });
