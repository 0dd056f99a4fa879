import { expect, test, vi } from "vitest";
import { Ledger } from "./ledger.ts";

function countedWith(tokenizer, blocks) {
  const ledger = new Ledger();
  ledger.tokenizerPolicy.setTokenizer(tokenizer);
  ledger.apply({ type: "facts", facts: { model: "gpt-5.5" } }, 0);
  for (const [part, block] of blocks.entries()) ledger.apply({ type: "item", block, record: 0, part }, 0);
  return ledger.snapshot().holdings.total;
}

test("a list's heading is tokenized once, however many entries pay for it", () => {
  const tokenizer = vi.fn((text) => text.length);
  const shared = { text: "h".repeat(300), among: 100 };
  const entries = Array.from({ length: 100 }, () => ({ category: "skills", label: "s", text: "ab", shared }));
  expect(countedWith(tokenizer, entries)).toBe(500);
  expect(tokenizer.mock.calls.filter(([text]) => text === shared.text)).toHaveLength(1);
});

test("a text too long for any window is counted from its start", () => {
  const tokenizer = vi.fn((text) => text.length / 4);
  const text = "word".repeat(5_000_000);
  expect(countedWith(tokenizer, [{ category: "other", label: "Log", text }])).toBe(5_000_000);
  expect(tokenizer.mock.calls[0][0].length).toBeLessThan(text.length / 10);
});
