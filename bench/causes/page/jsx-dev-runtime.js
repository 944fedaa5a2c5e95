// Applies an edit to the JSX at one place in the source, so that one bundle serves every edit.
import { Children, cloneElement, Fragment, isValidElement } from "react";
import { jsx } from "react/jsx-runtime";

export { Fragment };
// While probing, each element has a class that tells where it was written. No captured page has these.
export const state = { edit: {}, probing: false, extras: [], sites: new Map() };
const textProps = ["children", "label", "title", "subheader", "primary", "secondary", "helperText", "message"];
const isText = (value) => typeof value === "string" && value.trim() !== "";
const mark = (props, name) => (state.probing ? { className: `${props.className ?? ""} probe-${name}` } : {});

function reword(value, { phrase, append }) {
  const parts = [value].flat();
  const at = parts.findIndex(isText);
  if (at < 0) return value;
  const reworded = parts.with(at, append ? `${parts[at]} ${phrase} ` : phrase);
  return Array.isArray(value) ? reworded : reworded[0];
}

function insert(children, edit) {
  const list = Children.toArray(children);
  const at = Math.floor(edit.position * (list.length + 1));
  const model = edit.extra === undefined ? list.findLast(isValidElement) : state.extras[edit.extra](edit.phrase);
  const texts = textProps.filter((name) => model.props[name]).map((name) => [name, reword(model.props[name], edit)]);
  return list.toSpliced(at, 0, cloneElement(model, { key: "new", ...Object.fromEntries(texts), ...mark(model.props, "target") }));
}

function apply(props, edit) {
  if (edit.how === "sx" || edit.how === "style") {
    const name = edit.property.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
    return { [edit.how]: { ...props[edit.how], [name]: edit.value } };
  }
  if (edit.kind === "text") return { [edit.prop]: reword(props[edit.prop], edit) };
  if (edit.kind === "added") return { children: insert(props.children, edit) };
  return {};
}

export function jsxDEV(type, props, key, _static, source) {
  if (type === Fragment) return jsx(type, props, key);
  const site = `${source.fileName.split("/").pop()}:${source.lineNumber}:${source.columnNumber}`;
  const { edit } = state;
  if (state.probing) {
    const keys = state.sites.get(site)?.keys ?? [];
    state.sites.set(site, {
      site,
      keys: key === undefined ? keys : [...keys, String(key)],
      texts: textProps.filter((name) => [props[name]].flat().some(isText)),
      container: [props.children].flat(2).some(isValidElement),
      component: typeof type !== "string",
    });
    props = { ...props, ...mark(props, site) };
  }
  if (edit.site === site && (edit.key === undefined || edit.key === String(key))) {
    if (edit.kind !== "added") props = { ...props, ...mark(props, "target") };
    if (!edit.pending && edit.kind === "removed") return null;
    if (!edit.pending) props = { ...props, ...apply(props, edit) };
  }
  return jsx(type, props, key);
}
