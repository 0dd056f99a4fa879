import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/install/*.test.ts"],
    setupFiles: ["scripts/test/isolate-home.ts"],
    testTimeout: 600_000,
    hookTimeout: 600_000,
  },
});
