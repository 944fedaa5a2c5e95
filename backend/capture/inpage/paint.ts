// The computed styles that decide how an element is painted. Reading one costs about a microsecond,
// so those that depend on another, such as a border's colour, are read only where they can show.

const names = (list: string) => list.split(/\s+/);

/** backend/cause knows which of these are inherited, and what each can repaint. */
const INHERITED = names("color font-family font-size font-weight font-style line-height letter-spacing text-align text-transform");
const BOX = names(`background-color border-radius box-shadow filter backdrop-filter mix-blend-mode box-sizing float vertical-align
  min-width min-height max-width max-height aspect-ratio rotate scale translate`);
const TEXT = names(`word-spacing text-indent text-shadow white-space word-break overflow-wrap text-overflow -webkit-line-clamp
  font-variant font-stretch font-feature-settings font-variation-settings direction writing-mode -webkit-text-stroke-width`);
const SHAPE = names("color fill fill-opacity stroke stroke-width stroke-opacity stroke-dasharray stroke-dashoffset stroke-linecap filter");
/** getComputedStyle gives these as layout made them, which would blame all that was merely resized. */
const SIZES = names("margin padding width height transform");

/** Each is followed by its value when off, and by what is read when it is on. */
const SWITCHES: [string, string, string[]][] = [
  ["background-image", "none", names("background-size background-position background-repeat background-clip")],
  ["border-width", "0px", names("border-style border-color border-image-source")],
  ["outline-style", "none", names("outline-color outline-width outline-offset")],
  ["text-decoration-line", "none", names("text-decoration-color text-decoration-style text-decoration-thickness text-underline-offset")],
  ["column-count", "auto", names("column-gap")],
];

const FLEX = names("flex-direction flex-wrap justify-content align-items align-content gap");
const GRID = names("grid-auto-flow justify-content justify-items align-items align-content gap");
const ITEM = names("flex align-self justify-self order grid-area z-index");
const BY_DISPLAY: Record<string, string[] | undefined> = {
  flex: FLEX, "inline-flex": FLEX, grid: GRID, "inline-grid": GRID,
  table: names("border-collapse border-spacing table-layout"),
  "list-item": names("list-style-type list-style-position list-style-image"),
};
const [FIT, CONTROL] = [names("object-fit object-position"), names("appearance accent-color color-scheme")];
const BY_TAG: Record<string, string[] | undefined> = {
  img: FIT, video: FIT, canvas: FIT, input: CONTROL, select: CONTROL, textarea: CONTROL, progress: CONTROL, html: ["color-scheme"],
  svg: names("fill stroke stroke-width"), text: INHERITED,
};

/** What decides whether an element can be seen is read first, and by name. */
export interface Basics {
  display: string;
  position: string;
  visibility: string;
  opacity: string;
  overflow: string;
  "clip-path": string;
  "mask-image": string;
}

export function basicsOf(style: CSSStyleDeclaration): Basics {
  const { display, position, visibility, opacity, overflow, clipPath, maskImage } = style;
  return { display, position, visibility, opacity, overflow, "clip-path": clipPath, "mask-image": maskImage };
}

export type Paint = Basics & Record<string, string | undefined>;

export interface Role {
  /** It holds text, is laid out by a flex or grid parent, or is a part of an SVG drawing. */
  text: boolean;
  item: boolean;
  shape: boolean;
}

/** A pseudo-element has no `element`. */
export function paintOf(element: Element | undefined, style: CSSStyleDeclaration, basics: Basics, role: Role): Paint {
  const paint = basics as Paint;
  const read = (list: string[] | undefined) => {
    for (const name of list ?? []) paint[name] = style.getPropertyValue(name);
  };
  read(BY_TAG[element?.localName ?? ""]);
  if (role.shape) {
    read(SHAPE);
    paint.transform = style.transform;
    return paint;
  }
  read(INHERITED);
  read(BOX);
  read(BY_DISPLAY[basics.display]);
  if (role.text) read(TEXT);
  if (role.item) read(ITEM);
  for (const [name, off, dependants] of SWITCHES) {
    if ((paint[name] = style.getPropertyValue(name)) !== off) read(dependants);
  }
  const declared = element?.computedStyleMap();
  const readDeclared = (list: string[]) => {
    for (const name of list) paint[name] = declared ? String(declared.get(name)) : style.getPropertyValue(name);
  };
  readDeclared(SIZES);
  if (basics.position !== "static") {
    readDeclared(element ? ["inset"] : ["top", "left"]);
    paint["z-index"] = style.zIndex;
  }
  if (basics.display.endsWith("grid")) readDeclared(["grid-template-columns", "grid-template-rows"]);
  return paint;
}
