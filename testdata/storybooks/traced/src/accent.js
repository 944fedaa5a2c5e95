export const accent = "#404040";
