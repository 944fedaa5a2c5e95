export const shade = "#c0c0c0";
