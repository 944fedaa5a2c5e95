import { defineConfig } from "vitest/config";

// The timeouts only end a hang: no test asserts how long something takes.
const shared = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 30_000 } } };

export default defineConfig({
  test: {
    root: import.meta.dirname,
    fileParallelism: false,
    projects: [
      { test: { ...shared, name: "browser", include: ["*.test.ts"], exclude: ["desktop.test.ts", "install.test.ts"] } },
      { test: { ...shared, name: "desktop", include: ["desktop.test.ts"] } },
      { test: { ...shared, name: "install", include: ["install.test.ts"], testTimeout: 600_000 } },
    ],
  },
});
