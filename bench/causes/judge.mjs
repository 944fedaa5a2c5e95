// Derives the true causes of an edit from the browser's view of both sides, and judges a reported one.
import { family, inherited } from "./properties.mjs";

export const watched = (edit) => (edit.uses ?? (edit.property ? [edit.property] : [])).flatMap(family);
export const nameOf = ({ tag, classes, pseudo }) => [tag, ...classes.filter((name) => !name.startsWith("css-"))].join(".") + pseudo;
const isTarget = (element) => element.marks.includes("target");
const ancestors = (elements, element) => (element.parent === undefined ? [] : [elements[element.parent], ...ancestors(elements, elements[element.parent])]);

function styleTruths(edit, before, after) {
  if (before.length !== after.length) return [];
  const changes = after.flatMap((element, i) =>
    Object.entries(element.styles)
      .filter(([property, to]) => to !== before[i].styles[property])
      .map(([property, to]) => ({ element, property, to })),
  );
  if (edit.kind === "token") return changes;
  const own = changes.filter(({ element }) => isTarget(element));
  if (!inherited.has(edit.property)) return own;
  const heirs = changes.filter(({ element, to }) => !isTarget(element) && own.some((truth) => truth.to === to && ancestors(after, element).includes(truth.element)));
  return [...own, ...heirs.map((truth) => ({ ...truth, heir: true }))];
}

// A component may wrap each child in an element of its own, which comes and goes with it.
function presenceTruths(property, present, absent) {
  const count = (elements, element) => elements.filter((other) => nameOf(other) === nameOf(element)).length;
  const targets = present.filter((element) => isTarget(element) && element.shown);
  const wrappers = targets.map((element) => present[element.parent]).filter((parent) => count(present, parent) > count(absent, parent));
  return [...targets, ...wrappers].map((element) => ({ element, property }));
}

/** Every cause that would be right. None means that the edit did nothing. */
export function truths(edit, before, after) {
  switch (edit.kind) {
    case "added":
      return presenceTruths("added", after, before);
    case "removed":
      return after.filter((element) => element.shown).length > 3 ? presenceTruths("removed", before, after) : [];
    case "text":
      return after
        .filter((element) => element.text.includes(edit.phrase))
        .flatMap((holder) => [holder, ...ancestors(after, holder).filter(isTarget)].map((element) => ({ element, property: "text", to: holder.text })));
    case "image":
      return after
        .filter((element) => element.image.includes(edit.file))
        .flatMap((element) => (element.tag === "img" ? ["image"] : ["image", "background-image"]).map((property) => ({ element, property })));
    default:
      return styleTruths(edit, before, after);
  }
}

// The selector's last part must have the element's tag, and no class that the element lacks.
function names(selector, element) {
  const [, tag, rest, pseudo = ""] = /^([\w-]*)(.*?)(::before|::after)?$/.exec(selector.replace(/\[.*?\]/g, "").trim().split(/[\s>]+/).pop());
  const classes = [...rest.matchAll(/\.([\w-]+)/g)].map((match) => match[1]);
  return (tag ? tag === element.tag : classes.length > 0) && pseudo === element.pseudo && classes.every((name) => element.classes.includes(name));
}

function plain(value) {
  const channels = (hex) => hex.match(/../g).map((pair) => parseInt(pair, 16));
  return value.replace(/#([0-9a-f]{6})\b/gi, (_, hex) => `rgb(${channels(hex)})`).replace(/["\s]/g, "");
}

function hasValue({ from = "", to = "" }, truth) {
  if (truth.to === undefined) return true;
  // A long value may be cut short, if what is left still shows the change.
  if (to.includes("…")) return to !== from && to.split("…").every((piece) => plain(truth.to).includes(plain(piece)));
  return plain(to) === plain(truth.to);
}

/** The truth that a cause states, if any. */
export function match(cause, candidates) {
  return cause && candidates.find((truth) => cause.property === truth.property && names(cause.element, truth.element) && hasValue(cause, truth));
}
