import { createElement } from "react";

export default {
  decorators: [(Story) => createElement("div", { style: { width: 80, border: "2px solid #101010" } }, createElement(Story))],
};
