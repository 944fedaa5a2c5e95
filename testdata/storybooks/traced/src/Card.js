import { box } from "./box.js";
import "./card.css";

export const Card = () => box({}, "card");
