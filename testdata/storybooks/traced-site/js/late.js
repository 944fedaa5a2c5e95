export const colour = "#808080";
