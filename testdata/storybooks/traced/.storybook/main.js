import { fileURLToPath } from "node:url";

const alias = { spacing: fileURLToPath(new URL("../packages/spacing", import.meta.url)) };
const withAlias = (config) => ({ ...config, resolve: { ...config.resolve, alias: { ...config.resolve?.alias, ...alias } } });
const bundlers = {
  vite: { framework: "@storybook/react-vite", viteFinal: withAlias },
  webpack: { framework: "@storybook/react-webpack5", addons: ["@storybook/addon-webpack5-compiler-swc"], webpackFinal: withAlias },
};

export default {
  ...bundlers[process.env.BUNDLER ?? "vite"],
  stories: ["../src/*.stories.js"],
  staticDirs: ["../static"],
  typescript: { reactDocgen: false },
  core: { disableTelemetry: true, disableWhatsNewNotifications: true },
};
