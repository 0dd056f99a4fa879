import { describe, expect, test } from "vitest";
import {
  ClaudeBuilder,
  CodexBuilder,
  codexMessage,
  prose,
  readingOfRecords,
  reportOf,
  tokensOf,
} from "./testing/index.ts";

const reply = (input: number, text = "Ok") => ({ input, output: 5, text });
const thousands = async (session: ClaudeBuilder | CodexBuilder) =>
  Math.round((await reportOf(session)).usedTokens / 1000);

test("what one compaction turned out to restore is expected of the next", async () => {
  const session = new ClaudeBuilder().user("Hello").assistant(reply(20_000)).compaction("First");
  expect(await thousands(session)).toBe(20);
  session.user("Next").assistant(reply(31_000)).user(prose(40_000)).assistant(reply(71_000));
  expect(await thousands(session.compaction("Second"))).toBe(31);
});

describe("the files that an older Claude Code restores without a record", () => {
  function compacted(version: string): ClaudeBuilder {
    const calls = ["a", "b", "c"].map((id) => ({ id, name: "Read", input: { file_path: `/shop/${id}.ts` } }));
    const session = new ClaudeBuilder({ version })
      .user("Hello")
      .assistant({ input: 20_000, output: 90, calls });
    for (const { id } of calls) session.result(id, prose(2000));
    return session.assistant(reply(26_200)).compaction("Summary");
  }

  test("are expected, and not of a version that records them", async () => {
    expect(await thousands(compacted("2.1.40"))).toBeGreaterThan(23);
    expect(await thousands(compacted("2.1.140"))).toBe(20);
  });

  test("are named once the next request shows their size, which the next compaction goes by", async () => {
    const session = compacted("2.1.40").user("Next").assistant(reply(21_000));
    const report = await reportOf(session);
    expect(tokensOf(report, "Restored after the compaction")).toBeGreaterThan(900);
    expect(tokensOf(report, "conversation.unattributed")).toBe(0);
    expect(await thousands(session.compaction("Second"))).toBe(21);
  });
});

test("a fork that records its start-up late does not learn a scale from that", async () => {
  const session = new ClaudeBuilder().user("Hello").assistant(reply(16_000));
  session.user("Go on").shape(prose(12_000), [{ name: "Bash", description: prose(3000) }]);
  session.assistant(reply(16_020));
  expect(await thousands(session.user(prose(10_000)))).toBeGreaterThanOrEqual(25);
});

describe("in Codex", () => {
  const compact = (session: CodexBuilder, summary: string) => {
    const message = `Another language model started to solve this problem:\n${summary}`;
    return session.line("compacted", { message, replacement_history: [codexMessage("user", message)] });
  };

  test("the request that wrote the summary is paid for, and says nothing of the context", async () => {
    const session = new CodexBuilder().user("Hello").assistant(reply(12_000));
    session.assistant(reply(7000, "The basket is fixed."));
    const { digest, snapshot } = await readingOfRecords(compact(session, "The basket is fixed."));
    expect([Math.round(digest.usedTokens / 1000), snapshot.requests]).toEqual([12, 1]);
    expect(digest.totals?.inputTokens).toBe(19_000);
  });

  test("tools that a new model no longer records stay in the start-up cost", async () => {
    const tools = [{ type: "function", name: "exec", description: prose(4000) }];
    const session = new CodexBuilder().item({ type: "additional_tools", tools }).user("Hello");
    compact(session.assistant(reply(4100)), prose(9000));
    session.user("Next").assistant({ ...reply(12_100), model: "gpt-5.5" });
    expect(await thousands(compact(session, "Short"))).toBe(3);
  });
});
