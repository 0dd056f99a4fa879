import { Ledger } from "@brimful/core";
import { agentWithId, transcriptOf } from "@brimful/transcripts";

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { followCheckpoints } from "./testing/follow-checkpoints.ts";
import {
  ClaudeBuilder,
  CodexBuilder,
  emptyTranscript,
  NO_TIMEOUT,
  PiBuilder,
  prose,
  RUNS,
  randomSession,
  type TranscriptBuilder,
} from "./testing/index.ts";

/** Scaling a context down rounds each item, but a stand-in only once. That shows in a context of a few tokens. */
const ROUNDING = 3;

const tokenizer = (text: string) => Math.ceil(text.length / 4);

test(
  "a tail read from a checkpoint agrees with the whole read, or says that it needs the history",
  () => {
    const stride = fc.integer({ min: 1, max: 12 });
    const property = fc.property(randomSession, stride, fc.boolean(), ({ records }, every, isCounted) => {
      const cuts = records.map((_, index) => index + 1).filter((cut) => (records.length - cut) % every === 0);
      for (const { whole, tail, bytes } of followCheckpoints(
        records,
        cuts,
        isCounted ? tokenizer : undefined,
      )) {
        expect(bytes).toBeLessThan(1000);
        if (!tail) continue;
        expect(tail.exact).toEqual(whole.exact);
        expect(Math.abs(tail.total - whole.total)).toBeLessThanOrEqual(
          Math.max(ROUNDING, whole.total * 0.003),
        );
      }
    });
    fc.assert(property, RUNS);
  },
  NO_TIMEOUT,
);

/** Takes a checkpoint of the session as it is, lets it go on, and reads the tail. */
function tailAfter<Builder extends TranscriptBuilder>(session: Builder, goOn: (session: Builder) => unknown) {
  const cuts = [session.records.length];
  goOn(session);
  const [result] = followCheckpoints(session.records, [...cuts, session.records.length]);
  if (result?.tail) expect(result.tail).toEqual(result.whole);
  return result?.tail;
}

const twoTurns = <Builder extends TranscriptBuilder>(session: Builder) =>
  session
    .user("Hello")
    .assistant({ input: 9000, output: 900, thinking: "Hm", thinkingTokens: 800, text: prose(100) })
    .user("Go on")
    .assistant({ input: 9910, output: 900, thinking: "Hm", thinkingTokens: 800, text: prose(100) });

describe.each([
  ["Claude Code", ClaudeBuilder],
  ["Codex", CodexBuilder],
  ["Pi", PiBuilder],
])("in %s", (_name, Builder) => {
  test("ordinary turns need no history", () => {
    const tail = tailAfter(twoTurns(new Builder()), (session) =>
      session.user("More").assistant({ input: 10_820, output: 5, text: "Done" }).user(prose(2000)),
    );
    expect(tail?.exact.requests).toBe(3);
  });

  test("a compaction with no request after it needs the history", () => {
    expect(tailAfter(twoTurns(new Builder()), (session) => session.compaction("Summary"))).toBeNull();
  });

  test("a model with another tokenizer needs the history", () => {
    const reply = { input: 14_000, text: "Hi", model: "claude-opus-4-8" };
    expect(tailAfter(twoTurns(new Builder()), (session) => session.user("Hi").assistant(reply))).toBeNull();
  });
});

test("a request settles a compaction that kept nothing", () => {
  const tail = tailAfter(twoTurns(new ClaudeBuilder()), (session) =>
    session.compaction("Summary").user("Next").assistant({ input: 9100, output: 5, text: "Yes" }),
  );
  expect(tail?.exact.compactions).toBe(1);
});

test("there is no checkpoint at the first request after a switch to GPT, whose reply was not counted", () => {
  const session = twoTurns(new PiBuilder()).user("Hi").assistant({ input: 9000, text: "Hi", model: "gpt-6" });
  expect(transcriptOf(agentWithId("pi"), session.records).ledger.checkpoint()).toBeNull();
});

test("thinking from before the checkpoint leaves with the next prompt", () => {
  const session = new ClaudeBuilder({ model: "claude-sonnet-4-5" })
    .user("Hello")
    .assistant({ input: 9000, output: 5010, thinking: "Hm", thinkingTokens: 5000, text: "First" })
    .assistant({ input: 14_010, output: 10, text: "Second" });
  expect(tailAfter(session, () => session.user("More"))?.total).toBeLessThan(9100);
});

test("a rewind to before the checkpoint needs the history, even by way of a line that is not sent", () => {
  const tail = tailAfter(twoTurns(new ClaudeBuilder()), (session) => {
    session.leaf = session.records[1]?.uuid as string;
    session.line({ type: "progress" }).user("Instead");
  });
  expect(tail).toBeNull();
});

test("a recorded prompt needs the history only when it changes", () => {
  const start = () => twoTurns(new ClaudeBuilder().shape(prose(500), []));
  const reply = { input: 10_820, output: 5, text: "Done" };
  const same = { type: "api-request", id: "next", shapeHash: "shape-0" };
  expect(tailAfter(start(), (session) => session.user("More").raw(same).assistant(reply))).not.toBeNull();
  expect(tailAfter(start(), (session) => session.user("More").shape("New", []).assistant(reply))).toBeNull();
});

test("a cache that was written for an hour before the checkpoint keeps that lifetime", () => {
  const session = new PiBuilder().user("Hello");
  session.assistant({ input: 0, text: "Hi" }, { usage: { cacheWrite: 9000, cacheWrite1h: 9000, output: 5 } });
  session.user("More").assistant({ input: 9010, cached: 9000, output: 5, text: "Yes" });
  const { footer, lastRequest } = tailAfter(session, () => session.user("Again"))?.exact ?? {};
  expect(Number(footer?.cacheExpiresAt) - Number(lastRequest?.startedAt)).toBe(3_600_000);
});

test("there is no checkpoint before a request, and a tail that lacks the checkpoint's record needs the history", () => {
  const session = twoTurns(new PiBuilder());
  const transcript = emptyTranscript(session);
  const checkpoints = session.records.map((record) => {
    transcript.read(record);
    return transcript.ledger.checkpoint();
  });
  expect(checkpoints.map((checkpoint) => checkpoint?.record)).toEqual([undefined, undefined, 2, 2, 4]);
  expect(Ledger.from(checkpoints[4].state).needsHistory).toBe(true);
});
