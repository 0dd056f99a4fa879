import type { Entry } from "@brimful/protocol";
import { expect, it } from "vitest";
import { createEntryPages, entryAt, hasFailedAt, PAGE_LIMIT, PAGE_SIZE } from "./entry-pages.ts";

function setUp() {
  const requests: { from: number; settle: (tokens: number | Error) => void }[] = [];
  const cache = createEntryPages(
    (from, count) =>
      new Promise((resolve, reject) => {
        const settle = (tokens: number | Error) =>
          tokens instanceof Error
            ? reject(tokens)
            : resolve(
                Array<Entry>(count).fill({
                  kind: "compaction",
                  tokens,
                  evidence: "derived",
                  inContext: true,
                }),
              );
        requests.push({ from, settle });
      }),
  );
  return {
    cache,
    requests,
    tokensAt: (index: number) => entryAt(cache.store.getState(), index)?.tokens,
    async answerAll(tokens: number | Error) {
      for (const request of requests.splice(0)) request.settle(tokens);
      await new Promise((resolve) => setTimeout(resolve));
    },
  };
}

it("asks once for each page on screen", async () => {
  const { cache, requests, answerAll } = setUp();
  cache.show(PAGE_SIZE - 1, PAGE_SIZE, 1);
  cache.show(PAGE_SIZE - 2, PAGE_SIZE + 1, 1);
  expect(requests.map(({ from }) => from)).toEqual([0, PAGE_SIZE]);
  await answerAll(1);
  cache.show(0, PAGE_SIZE, 1);
  expect(requests).toEqual([]);
});

it("keeps an outdated page until the new one arrives", async () => {
  const { cache, tokensAt, answerAll } = setUp();
  cache.show(0, 5, 1);
  await answerAll(1);
  cache.show(0, 5, 2);
  expect(tokensAt(3)).toBe(1);
  await answerAll(2);
  expect(tokensAt(3)).toBe(2);
});

it("follows a burst of versions with one more request", async () => {
  const { cache, requests, answerAll } = setUp();
  for (let version = 1; version <= 9; version++) cache.show(0, 5, version);
  expect(requests).toHaveLength(1);
  await answerAll(1);
  expect(requests).toHaveLength(1);
  await answerAll(9);
  expect(requests).toHaveLength(0);
});

it("forgets the pages furthest from the screen", async () => {
  const { cache, tokensAt, answerAll } = setUp();
  for (let page = 0; page <= PAGE_LIMIT; page++) {
    cache.show(page * PAGE_SIZE, page * PAGE_SIZE, 1);
    await answerAll(page);
  }
  expect(cache.store.getState().size).toBe(PAGE_LIMIT);
  expect([tokensAt(0), tokensAt(PAGE_LIMIT * PAGE_SIZE)]).toEqual([undefined, PAGE_LIMIT]);
});

it("does not spin on a failure, and recovers with the next version", async () => {
  const { cache, requests, tokensAt, answerAll } = setUp();
  cache.show(0, 5, 1);
  await answerAll(new Error("closed"));
  expect(hasFailedAt(cache.store.getState(), 0)).toBe(true);
  expect(requests).toEqual([]);
  cache.show(0, 5, 2);
  await answerAll(2);
  expect(tokensAt(0)).toBe(2);
});
