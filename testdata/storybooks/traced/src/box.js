import { createElement } from "react";

export const box = (style, className) => createElement("div", { className, style: { height: 20, borderLeft: "4px solid #303030", ...style } });
