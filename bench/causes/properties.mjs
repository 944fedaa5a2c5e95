// The CSS properties that edits set, and the other names under which each may be reported.
const sides = ["top", "right", "bottom", "left"];
const longhands = {
  padding: sides.map((side) => `padding-${side}`),
  margin: sides.map((side) => `margin-${side}`),
  gap: ["row-gap", "column-gap"],
  "border-color": sides.map((side) => `border-${side}-color`),
  "border-width": sides.map((side) => `border-${side}-width`),
  "border-radius": ["top-left", "top-right", "bottom-right", "bottom-left"].map((corner) => `border-${corner}-radius`),
};

export const inherited = new Set(["color", "font-size", "font-weight", "font-family", "font-style", "letter-spacing", "line-height", "text-transform"]);

/** The property with its longhands, or with its shorthand. */
export function family(property) {
  const shorthands = Object.keys(longhands).filter((name) => longhands[name].includes(property));
  return [property, ...(longhands[property] ?? []), ...shorthands];
}
