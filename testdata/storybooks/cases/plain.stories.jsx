import preview from "./.storybook/preview";

const meta = preview.meta({ title: "Plain" });

export const Unstyled = meta.story({ render: () => <p className="plain">Text</p> });
