import { fileURLToPath } from "node:url";

const alias = { spacing: fileURLToPath(new URL("../packages/spacing", import.meta.url)) };
const withAlias = (config) => ({ ...config, resolve: { ...config.resolve, alias: { ...config.resolve?.alias, ...alias } } });
// The tests build many times over, and minifying Storybook's own code is most of a webpack build.
const cached = (config) => ({ ...withAlias(config), cache: { type: "filesystem" } });
const bundlers = {
  vite: { framework: "@storybook/react-vite", viteFinal: withAlias },
  webpack: { framework: "@storybook/react-webpack5", addons: ["@storybook/addon-webpack5-compiler-swc"], webpackFinal: cached },
};

export default {
  ...bundlers[process.env.BUNDLER ?? "vite"],
  stories: ["../src/*.stories.js"],
  staticDirs: ["../static"],
  typescript: { reactDocgen: false },
  core: { disableTelemetry: true, disableWhatsNewNotifications: true },
};
