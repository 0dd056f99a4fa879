import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    setupFiles: ["scripts/test/isolate-home.ts"],
    projects: [
      {
        extends: true,
        test: { name: "unit", include: ["{apps,packages,scripts}/**/*.test.{ts,tsx}"], testTimeout: 30_000 },
      },
      {
        extends: true,
        test: {
          name: "product",
          include: ["test/**/*.test.ts"],
          exclude: ["test/agents/**", "test/install/**"],
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
    ],
  },
});
