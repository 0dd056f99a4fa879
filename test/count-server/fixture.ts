import { test as base } from "vitest";
import { type CountServer, startCountServer } from "./server.ts";

/** Gives each test a count server of its own. */
export const test = base.extend<{ server: CountServer }>({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern.
  server: async ({}, use) => {
    const server = await startCountServer();
    await use(server);
    await server.close();
  },
});
