// Asks the browser what a scene holds and what an edit does to it. This is the judge's only source of truth.
function* walk(parent) {
  for (const element of parent.children) {
    yield element;
    if (element.shadowRoot) yield* walk(element.shadowRoot);
    yield* walk(element);
  }
}

const parentOf = (element) => element.assignedSlot ?? element.parentElement ?? element.getRootNode().host;
const isShown = (element) => {
  const box = element.getBoundingClientRect();
  return box.width > 1 && box.height > 1 && element.checkVisibility({ visibilityProperty: true });
};

function describe(element, pseudo, properties, index) {
  const style = getComputedStyle(element, pseudo);
  const classes = [...element.classList];
  const host = element.getRootNode().host;
  const text = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data);
  // A border without width has a colour too, but it is no cause of anything.
  const applies = (name) => !/^border.*color$/.test(name) || /[1-9]/.test(style.getPropertyValue(name.replace("color", "width")));
  return {
    tag: element.localName,
    pseudo,
    classes: classes.filter((name) => !name.startsWith("probe-")),
    marks: pseudo ? [] : classes.filter((name) => name.startsWith("probe-")).map((name) => name.slice(6)),
    part: host && !host.getRootNode().host && element.part[0] ? `${host.localName}::part(${element.part[0]})` : "",
    inShadow: Boolean(host),
    parent: index.get(pseudo ? element : parentOf(element)),
    shown: isShown(element),
    text: pseudo ? "" : text.join("") + (element.matches("input, textarea") ? element.value : ""),
    image: `${element.getAttribute("src") ?? ""} ${style.backgroundImage}`,
    styles: Object.fromEntries(properties.filter(applies).map((name) => [name, style.getPropertyValue(name)])),
  };
}

window.probe = async (scene, edit, properties) => {
  window.stage.show(scene, edit, true);
  // Custom elements render later, and may hold others.
  for (let depth = 0; depth < 3; depth++) {
    await new Promise((resolve) => setTimeout(resolve));
    await Promise.all([...walk(document.body)].map((element) => element.updateComplete));
  }
  for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
  const all = [document.documentElement, document.body, ...walk(document.body)];
  // Layout starts the loading of fonts.
  document.body.getBoundingClientRect();
  await document.fonts.ready;
  const index = new Map(all.map((element, i) => [element, i]));
  const elements = all.map((element) => describe(element, "", properties, index));
  if (edit.selector) {
    const matches = (element, i) => (edit.selector.includes("::part") ? elements[i].part === edit.selector : !elements[i].inShadow && element.matches(edit.selector));
    all.forEach((element, i) => matches(element, i) && elements[i].marks.push("target"));
  }
  for (const element of all)
    for (const pseudo of ["::before", "::after"])
      if (getComputedStyle(element, pseudo).content !== "none") elements.push(describe(element, pseudo, properties, index));
  return { elements, sites: [...window.stage.state.sites.values()] };
};
