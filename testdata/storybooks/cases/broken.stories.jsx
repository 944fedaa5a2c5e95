import preview from "./.storybook/preview";

const meta = preview.meta({ title: "Broken" });

export const Unloadable = meta.story({ render: () => null, args: JSON.parse(globalThis.missing) });
