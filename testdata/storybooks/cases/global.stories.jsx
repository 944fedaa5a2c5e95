import preview from "./.storybook/preview";
import "./global.css";

const meta = preview.meta({ title: "Global" });

export const Styled = meta.story({ render: () => <p className="plain">Text</p> });
export const Again = meta.story({ render: () => <p className="plain">Text</p> });
