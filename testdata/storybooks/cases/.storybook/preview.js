import { definePreview } from "@storybook/react-vite";

export default definePreview({
  addons: [],
  initialGlobals: { theme: "light" },
  parameters: { viewport: { options: { kiosk: { name: "Kiosk", styles: { width: "600px", height: "900px" } } } } },
});
