import preview from "./.storybook/preview";

let added = false;

function Icon() {
  if (!added) document.head.append(Object.assign(document.createElement("style"), { textContent: ".icon { height: 20px; background: #c20 }" }));
  added = true;
  return <div className="icon" />;
}

const meta = preview.meta({ title: "Icons", component: Icon });

export const A = meta.story({});
export const B = meta.story({});
export const C = meta.story({});
export const D = meta.story({});
export const E = meta.story({});
