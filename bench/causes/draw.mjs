// Draws an edit of one kind from what a scene holds. A draw with no target gives undefined.
const words = "amber basket cedar delta ember fjord garnet heron indigo juniper kettle lantern meadow nickel orchard pebble quartz russet saffron thimble umber velvet willow yarrow".split(" ");
const phrase = (r) => `${r.pick(words)} ${r.pick(words)}`;
const typeface = (r) => r.pick(["serif", "monospace", '"Courier New", monospace', '"Times New Roman", serif']);
const colour = (r) => r.colour();
const px = (low, high) => (r) => r.px(low, high);
const side = (r) => r.pick(["", "", "-top", "-right", "-bottom", "-left"]);

const declarations = {
  colour: (r) => [r.pick(["color", "color", "background-color", "background-color", "border-color"]), r.colour()],
  spacing: (r) => [r.pick([`padding${side(r)}`, `padding${side(r)}`, `margin${side(r)}`, `margin${side(r)}`, "gap"]), r.px(1, 36)],
  font: (r) =>
    r.pick([
      ["font-size", r.px(10, 30)],
      ["font-size", `${r.int(6, 16) / 8}rem`],
      ["font-weight", r.pick(["400", "500", "700"])],
      ["font-family", typeface(r)],
      ["font-style", "italic"],
      ["letter-spacing", `${r.int(1, 12) / 4}px`],
      ["line-height", String(r.int(10, 24) / 10)],
      ["text-transform", r.pick(["uppercase", "lowercase"])],
    ]),
};

const paints = ["color", "background-color", "border-color", "fill", "stroke"];
const spaces = ["padding", "margin", "gap"];
// Each token has a way to draw its value, and the properties through which components use it.
const tokens = {
  mui: [
    ...["primary.main", "secondary.main", "success.main", "error.main", "text.primary", "text.secondary", "background.paper", "divider"].map((name) => [`palette.${name}`, colour, paints]),
    ["shape.borderRadius", (r) => r.int(0, 20), ["border-radius"]],
    ["spacing", (r) => r.int(3, 14), spaces],
    ["typography.fontSize", (r) => r.int(11, 19), ["font-size"]],
    ["typography.fontFamily", typeface, ["font-family"]],
    ["typography.fontWeightMedium", (r) => r.pick([400, 700]), ["font-weight"]],
  ],
  bootstrap: [
    ...["body-color", "body-bg", "border-color", "secondary-color"].map((name) => [`--bs-${name}`, colour, paints]),
    ["--bs-link-color-rgb", (r) => r.channels().join(", "), paints],
    ["--bs-border-radius", px(0, 20), ["border-radius"]],
    ["--bs-border-width", px(2, 5), ["border-width"]],
    ["--bs-body-font-size", px(12, 21), ["font-size"]],
    ["--bs-body-font-family", typeface, ["font-family"]],
  ],
  shoelace: [
    ...["primary-600", "neutral-0", "neutral-200", "neutral-300", "neutral-700"].map((name) => [`--sl-color-${name}`, colour, paints]),
    ...["x-small", "small", "medium", "large"].map((name) => [`--sl-spacing-${name}`, px(2, 30), spaces]),
    ...["small", "medium"].map((name) => [`--sl-font-size-${name}`, px(11, 22), ["font-size"]]),
    ["--sl-border-radius-medium", px(0, 18), ["border-radius"]],
    ["--sl-font-sans", typeface, ["font-family"]],
  ],
};

// In a list, an edit is to the template or to one item.
const place = (r, { site, keys }) => ({ site, key: r.fraction() < 0.5 ? r.pick(keys) : undefined });

function style(r, { kind, elements, sites }) {
  const [property, value] = declarations[kind](r);
  if (r.fraction() < 0.5) {
    const site = r.pick(sites);
    return site && { how: site.component ? "sx" : "style", ...place(r, site), property, value };
  }
  const selectors = elements
    .filter((element) => element.shown && !element.pseudo)
    .flatMap((element) => (element.inShadow ? [element.part] : element.classes.map((name) => `.${name}`)));
  const selector = r.pick([...new Set(selectors)].filter((name) => name && !name.startsWith(".css-")));
  return selector && { how: "rule", selector, property, value };
}

export const kinds = {
  colour: style,
  spacing: style,
  font: style,
  text(r, { sites }) {
    const site = r.pick(sites.filter(({ texts }) => texts.length));
    return site && { ...place(r, site), prop: r.pick(site.texts), phrase: phrase(r), append: r.fraction() < 0.3 };
  },
  // Either the file is replaced under its name, or the source names another file.
  image: (r, { id }) => ({ how: r.pick(["file", "source"]), slot: r.int(0, 2), file: `pictures/${id}.png`, height: r.pick([120, 120, r.int(80, 180)]) }),
  // Either another component, or one more of what the container holds.
  added(r, { sites, extras }) {
    const site = r.pick(sites.filter(({ container }) => container));
    return site && { ...place(r, site), position: r.fraction(), phrase: phrase(r), extra: r.fraction() < 0.6 ? r.int(0, extras - 1) : undefined };
  },
  removed(r, { sites }) {
    const site = r.pick(sites);
    return site && { site: site.site, key: r.fraction() < 0.8 ? r.pick(site.keys) : undefined };
  },
  token(r, { library }) {
    const [property, value, uses] = r.pick(tokens[library]);
    return { how: library === "mui" ? "theme" : "rule", property, value: value(r), uses };
  },
};
