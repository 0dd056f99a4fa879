import fc from "fast-check";
import { expect, test } from "vitest";
import {
  ClaudeBuilder,
  CodexBuilder,
  emptyTranscript,
  NO_TIMEOUT,
  prose,
  RUNS,
  randomSession,
  type TranscriptBuilder,
} from "./testing/index.ts";

function couldMoveTotal({ records }: TranscriptBuilder): boolean {
  const transcript = emptyTranscript({ records });
  for (const record of records) transcript.read(record);
  return transcript.ledger.tokenizerPolicy.couldMoveTotal(transcript.ledger.snapshot());
}

const answered = () =>
  new CodexBuilder().user("Hello").assistant({ input: 50_000, output: 3000, text: prose(3000) });

test("the tokenizer cannot move a total that the provider reported, or a short prompt on top of it", () => {
  expect(couldMoveTotal(answered())).toBe(false);
  expect(couldMoveTotal(answered().user("Go on"))).toBe(false);
});

test("it could move one that holds a long prompt, follows a compaction or has no request behind it", () => {
  expect(couldMoveTotal(answered().user(prose(2000)))).toBe(true);
  expect(couldMoveTotal(answered().compaction("Summary"))).toBe(true);
  expect(couldMoveTotal(new CodexBuilder().user("Hello"))).toBe(true);
});

test("it cannot move the total of a model that has another tokenizer", () => {
  const session = new ClaudeBuilder().user("Hello").assistant({ input: 9000, text: "Hi" }).user(prose(5000));
  expect(couldMoveTotal(session)).toBe(false);
});

test(
  "wherever it is said not to matter, the totals with and without it are within 1%",
  () => {
    const property = fc.property(randomSession, ({ records }) => {
      const [counted, estimated] = [emptyTranscript({ records }), emptyTranscript({ records })];
      counted.ledger.tokenizerPolicy.setTokenizer((text) => Math.ceil(text.length / 3.5));
      const policy = estimated.ledger.tokenizerPolicy;
      for (const record of records) {
        for (const transcript of [counted, estimated]) transcript.read(record);
        const snapshot = estimated.ledger.snapshot();
        if (!policy.wantsTokenizer || policy.couldMoveTotal(snapshot)) continue;
        const { total } = snapshot.holdings;
        expect(Math.abs(counted.ledger.snapshot().holdings.total - total)).toBeLessThanOrEqual(total / 100);
      }
    });
    fc.assert(property, RUNS);
  },
  NO_TIMEOUT,
);
