export default {
  framework: "@storybook/react-vite",
  stories: ["../*.stories.jsx"],
  staticDirs: [{ from: "../../node_modules/msw/lib/mockServiceWorker.js", to: "/mockServiceWorker.js" }],
  features: { experimentalTestSyntax: true },
  core: { disableTelemetry: true, disableWhatsNewNotifications: true },
  viteFinal: (config) => ({ ...config, oxc: { ...config.oxc, jsx: { runtime: "automatic" } } }),
};
