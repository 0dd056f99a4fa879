import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      { test: { name: "unit", include: ["{apps,packages}/**/*.test.{ts,tsx}"], testTimeout: 30_000 } },
      {
        test: {
          name: "product",
          include: ["test/**/*.test.ts"],
          exclude: ["test/agents/**"],
          testTimeout: 60_000,
          hookTimeout: 60_000,
        },
      },
    ],
  },
});
