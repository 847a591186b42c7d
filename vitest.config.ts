import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // By default one core is left idle, which is half of a small machine.
    maxWorkers: "100%",
    setupFiles: ["test/setup.ts"],
    // Only there to end a hang: no test measures speed.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
