import { expect, test } from "vitest";
import { createCache } from "./cache.ts";

test("a full cache forgets the answer that was used longest ago", async () => {
  const cached = createCache(2);
  const asked: string[] = [];
  for (const body of ["a", "b", "a", "c", "a", "b"]) await cached(body, async () => asked.push(body));
  expect(asked).toEqual(["a", "b", "c", "b"]);
});
