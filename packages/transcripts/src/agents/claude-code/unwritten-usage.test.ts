import { digestOf } from "@brimful/core";
import { expect, test } from "vitest";
import { transcriptOf } from "../../transcript.ts";
import { ClaudeBuilder } from "./builder.ts";
import { claudeCode, parseStatuslineInput, unwrittenUsage } from "./index.ts";

const answered = () => new ClaudeBuilder().user("Hello").assistant({ input: 90_000, output: 5, text: "Hi" });

function unwrittenSize({ records }: ClaudeBuilder, cached: number, fresh: number): number | undefined {
  const current_usage = { input_tokens: fresh, cache_read_input_tokens: cached };
  const input = parseStatuslineInput(JSON.stringify({ context_window: { current_usage } }));
  return unwrittenUsage(input, digestOf(transcriptOf(claudeCode, records).snapshot()))?.inputTokens;
}

test("a request that the transcript lacks is taken from the status line, however much it adds", () => {
  expect(unwrittenSize(answered(), 90_000, 100_000)).toBe(190_000);
});

test("a sum of passes is not, whether or not the transcript has it yet", () => {
  expect(unwrittenSize(answered(), 180_000, 2000)).toBeUndefined();
  const iterations = [90_010, 92_000].map((input_tokens) => ({ type: "message", input_tokens }));
  const message = { id: "passes", content: "Done", usage: { input_tokens: 182_010, iterations } };
  expect(
    unwrittenSize(answered().user("Ask").line({ type: "assistant", message }), 0, 182_010),
  ).toBeUndefined();
});
