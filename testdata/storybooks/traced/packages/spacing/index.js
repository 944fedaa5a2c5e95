export const padding = 4;
