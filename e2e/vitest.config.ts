import { defineConfig } from "vitest/config";

// The timeouts only end a hang: no test asserts how long something takes.
const shared = { testTimeout: 120_000, hookTimeout: 120_000, expect: { poll: { timeout: 30_000 } } };

export default defineConfig({
  test: {
    root: import.meta.dirname,
    projects: [
      { test: { ...shared, name: "browser", include: ["*.test.ts"], exclude: ["desktop.test.ts", "install.test.ts"], maxWorkers: 2 } },
      // The window is typed at blindly, so it has the machine to itself.
      { test: { ...shared, name: "desktop", include: ["desktop.test.ts"], sequence: { groupOrder: 1 } } },
      { test: { ...shared, name: "install", include: ["install.test.ts"], testTimeout: 600_000, sequence: { groupOrder: 2 } } },
    ],
  },
});
