import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    setupFiles: ["test/setup.ts"],
    // Only there to end a hang: no test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
