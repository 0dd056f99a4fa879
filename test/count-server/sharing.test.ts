import { breakdownOf, buildReport, sumOf, usageUpdateOf } from "@brimful/core";
import type { CountService, Row } from "@brimful/protocol";
import { createCounter } from "@brimful/sessions/counting";
import { estimatedReading } from "@brimful/sessions/testing";
import { ClaudeBuilder, CodexBuilder, PiBuilder, type TranscriptBuilder } from "@brimful/transcripts/testing";
import fc from "fast-check";
import { describe, expect } from "vitest";
import { test } from "./fixture.ts";
import { type CountServer, FRAMING } from "./server.ts";

/** With this tokenizer a word costs one token, and `longword` three: a difference no estimate can see. */
const byWords = (text: string) => sumOf(text.match(/\S+/g) ?? [], (word) => (word === "longword" ? 3 : 1));
const words = (count: number, word = "someword") => `${word} `.repeat(count);
const tool = (name: string) => ({ name, description: words(200), input_schema: { type: "object" } });
const read = (id: string) => ({ id, name: "Read", input: { file_path: "notes.md" } });

const flatten = (rows: Row[]): Row[] => rows.flatMap((row) => [row, ...flatten(row.children ?? [])]);

async function count(server: CountServer, builder: TranscriptBuilder, service: CountService = "anthropic") {
  const estimated = estimatedReading(builder);
  const state = await createCounter({ service, env: server.env }).count(estimated);
  const [before, after] = [buildReport(estimated), buildReport(state)];
  const row = (id: string, report = after) => flatten(report.groups).find((found) => found.id === id) as Row;
  return { before, after, state, row, sent: JSON.stringify(server.requests) };
}

test.beforeEach(({ server }) => {
  server.tokenize = byWords;
});

test("before any request, the counts less their framing are the sizes", async ({ server }) => {
  const { after } = await count(server, new PiBuilder().user(words(500, "longword")), "step");
  expect(after.counting).toBe("token-count-api");
  expect(after.countedTokens).toEqual({
    instructions: 0,
    toolDefinitions: 0,
    conversation: 1500,
    categories: { "conversation.userInput": 1500 },
  });
  // The rest is Pi's usual start-up cost, which no request has shown yet.
  expect(after.usedTokens).toBe(1500 + 3000);
});

test("the whole conversation's count outranks the sum of its categories", async ({ server }) => {
  server.fail = ({ messages }) => (messages.length > 1 ? { tokens: 2411 } : null);
  const pi = new PiBuilder({ model: "step-3.5-flash" })
    .user(words(1000))
    .assistant({ input: 0, text: words(1000) });
  const { after, row } = await count(server, pi, "step");
  expect(after.countedTokens).toMatchObject({
    conversation: 2400,
    categories: { "conversation.userInput": 1000, "conversation.answers": 1000 },
  });
  expect([row("conversation.userInput").tokens, row("conversation.answers").tokens]).toEqual([1200, 1200]);
});

test("what the first request leaves over after the counts is unrecorded, and derived", async ({ server }) => {
  const claude = new ClaudeBuilder().user(words(1000, "longword"));
  const { before, after, row } = await count(
    server,
    claude.assistant({ input: 20_000, output: 1, text: "Yes" }),
  );
  expect(row("conversation.userInput").tokens).toBeCloseTo(3000, -2);
  expect(row("toolDefinitions.unrecorded")).toMatchObject({
    tokens: 20_000 - row("conversation.userInput").tokens,
    evidence: "derived",
  });
  expect(after.usedTokens).toBe(before.usedTokens);
});

test("output since the last request takes its own count, however much came before", async ({ server }) => {
  const claude = new ClaudeBuilder()
    .user("Read both")
    .assistant({ input: 20_000, output: 50, calls: [read("a")] })
    .result("a", words(20_000))
    .assistant({ input: 40_100, output: 50, calls: [read("b")] })
    .result("b", words(3000, "longword"));
  const { after } = await count(server, claude);
  expect(after.usedTokens - 40_150).toBeGreaterThanOrEqual(9000);
  expect(after.usedTokens - 40_150).toBeLessThan(9100);
});

test("a borrowed tokenizer divides a step anew, and leaves every total alone", async ({ server }) => {
  const codex = new CodexBuilder({ baseInstructions: words(1000, "longword") })
    .user(words(1000))
    .assistant({ input: 12_000, output: 5, text: "Done" })
    .user(words(500, "longword"));
  const { before, after, row } = await count(server, codex, "step");
  expect(after.countingOutcome).toMatchObject({ model: "step-3.7-flash", isBorrowed: true });
  expect(row("instructions").tokens).toBeGreaterThan(row("instructions", before).tokens);
  expect(row("toolDefinitions.unrecorded")).toEqual(row("toolDefinitions.unrecorded", before));
  expect(after.usedTokens).toBe(before.usedTokens);
});

test("hidden thinking and images are not sent, and keep their figures", async ({ server }) => {
  const image = { type: "image", source: { type: "base64", data: "QUJD".repeat(5000) } };
  const claude = new ClaudeBuilder()
    .user("Look")
    .assistant({ input: 20_000, output: 900, thinking: "A summary of the thinking", calls: [read("a")] })
    .result("a", [{ type: "text", text: "The picture" }, image]);
  const { before, row, sent } = await count(server, claude);
  expect(sent).toContain("The picture");
  expect(sent).not.toMatch(/QUJD|A summary of|ssss/);
  expect(row("conversation.thinking")).toEqual(row("conversation.thinking", before));
  expect(row("conversation.thinking").evidence).toBe("derived");
  const output = (report?: typeof before) => row("conversation.toolOutput", report).tokens;
  expect(Math.abs(output() - output(before))).toBeLessThan(10);
});

test("what a compaction took out is not uploaded", async ({ server }) => {
  const claude = new ClaudeBuilder().user("Forgotten").assistant({ input: 20_000, output: 1, text: "Yes" });
  const { sent } = await count(server, claude.compaction("Remembered"));
  expect(sent).toContain("Remembered");
  expect(sent).not.toContain("Forgotten");
});

describe.for(["step", "anthropic"] as const)("tools, counted by %s", (service) => {
  const session = () =>
    new ClaudeBuilder()
      .user("Hello")
      .shape(words(100), [tool("Read"), tool("Edit"), tool("mcp__db__query")])
      .assistant({ input: 1100, output: 1, text: "Hi" });
  const perTool = byWords(JSON.stringify(tool("Read")));
  const categories = { "toolDefinitions.builtIn": 2 * perTool, "toolDefinitions.mcp": perTool };

  test("go in the tools field, and pay for one preamble", async ({ server }) => {
    const { after } = await count(server, session(), service);
    expect(server.requests.map(({ tools }) => tools.map(({ name }) => name))).toContainEqual([
      "Read",
      "Edit",
    ]);
    expect(after.countedTokens).toMatchObject({
      instructions: 100,
      toolDefinitions: 3 * perTool + FRAMING.toolPreamble,
      categories,
    });
  });

  test.for(["ignored", "refused"] as const)("go as JSON where the field is %s", async (tools, { server }) => {
    server.tools = tools;
    const { after } = await count(server, session(), service);
    expect(after.countedTokens).toMatchObject({ toolDefinitions: 3 * perTool, categories });
    expect(server.requests.filter((request) => request.tools.length > 0)).toHaveLength(1);
  });
});

test("every level sums, reported figures hold, and measured and derived rows stay", async ({ server }) => {
  const text = fc.tuple(fc.integer({ min: 1, max: 300 }), fc.constantFrom("longword", "a", "漢字"));
  const turn = fc.record({
    text: text.map(([length, word]) => words(length, word)),
    growth: fc.integer({ min: -500, max: 2000 }),
    output: fc.nat(400),
    kind: fc.constantFrom("answer", "calls", "compaction"),
  });
  const builder = fc.constantFrom(ClaudeBuilder, CodexBuilder, PiBuilder);
  const service = fc.constantFrom<CountService>("step", "anthropic");
  const turns = fc.array(turn, { minLength: 1, maxLength: 6 });
  const property = fc.asyncProperty(builder, service, turns, async (Builder, service, turns) => {
    const session = new Builder();
    let input = 5000;
    for (const [index, { text, growth, output, kind }] of turns.entries()) {
      input += growth;
      const calls = kind === "calls" ? [read(`a${index}`), read(`b${index}`)] : [];
      session.user(text).assistant({ input, output, text, calls });
      for (const { id } of calls) session.result(id, text);
      if (kind === "compaction") session.compaction(text);
    }
    session.assistant({ input, output: 3, text: "The end" });
    const { before, after, state, row } = await count(server, session, service);

    expect(after.counting).toBe("token-count-api");
    expect(after.usedTokens).toBe(before.usedTokens);
    expect(usageUpdateOf(state).used).toBe(after.usedTokens);
    expect(breakdownOf(state.snapshot.holdings.totals)).toEqual(after.breakdown);
    expect(sumOf(after.groups, (group) => group.tokens)).toBe(after.usedTokens);
    for (const { tokens, children } of flatten(after.groups)) {
      expect(Number.isInteger(tokens) && tokens >= 0).toBe(true);
      if (children) expect(sumOf(children, (child) => child.tokens)).toBe(tokens);
    }
    for (const known of flatten(before.groups)) {
      if (known.item !== undefined && known.evidence !== "estimated") expect(row(known.id)).toEqual(known);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
