import { buildReport, describeAdjustments, reportLines } from "@brimful/core";
import { describe, expect, test } from "vitest";
import { sessionCost } from "./cost/index.ts";
import { followCheckpoints } from "./testing/follow-checkpoints.ts";
import {
  ClaudeBuilder,
  CodexBuilder,
  PiBuilder,
  prose,
  readingOfRecords,
  reportOf,
  tokensOf,
} from "./testing/index.ts";

const MODEL = "claude-sonnet-4-5";
const started = (input: number) =>
  new ClaudeBuilder({ model: MODEL })
    .user("Hello")
    .assistant({ input, output: 10, text: "Hi" })
    .user("Look it up");

const figures = (read: number, fresh: number, output: number) => ({
  input_tokens: fresh,
  cache_read_input_tokens: read,
  output_tokens: output,
});

function withHostedTool(session: ClaudeBuilder, usage: object): ClaudeBuilder {
  const content = [
    { type: "server_tool_use", id: "s", name: "web_search", input: { query: "vat" } },
    { type: "web_search_tool_result", tool_use_id: "s", content: [] },
    { type: "text", text: "Found." },
  ];
  return session.line({
    type: "assistant",
    message: { id: "hosted", model: MODEL, content, stop_reason: "end_turn", usage },
  });
}

/** Every tail that does not ask for the history gives what the whole read does. */
function expectTailsToAgree({ records }: { records: PiBuilder["records"] }): void {
  const cuts = records.map((_, index) => index + 1);
  const results = [...followCheckpoints(records, cuts)].filter(({ tail }) => tail);
  expect(results.length).toBeGreaterThan(0);
  for (const { tail, whole } of results) {
    expect(tail?.total).toBe(whole.total);
    expect(tail?.exact.footer).toEqual(whole.exact.footer);
  }
}

describe("a response that took several passes", () => {
  const listed = () =>
    withHostedTool(started(90_000), {
      ...figures(180_000, 3020, 700),
      iterations: [
        { type: "message", ...figures(90_000, 20, 200) },
        { type: "advisor_message", model: "claude-opus-4-6", ...figures(0, 91_000, 4000) },
        { type: "message", ...figures(90_000, 3000, 500) },
      ],
    });

  test("fills the context by its last pass, and is paid for by all of them", async () => {
    const reading = await readingOfRecords(listed());
    expect(reading.digest).toMatchObject({
      usedTokens: 93_500,
      basis: "reported",
      totals: { inputTokens: 90_000 + 90_020 + 91_000 + 93_000, outputTokens: 4710 },
    });
    expect(tokensOf(buildReport(reading), "conversation.toolOutput")).toBeGreaterThan(2900);
    // A million tokens of Sonnet cost $3, $3.75 to write, $0.30 to read and $15 out. Opus's cost $5 and $25.
    const sonnet = 90_000 * 3.75 + 3020 * 3 + 180_000 * 0.3 + 710 * 15;
    const cost = await sessionCost(reading.snapshot.responses);
    expect(cost?.amount).toBeCloseTo((sonnet + 91_000 * 5 + 4000 * 25) / 1e6, 6);
    expectTailsToAgree(listed().user("Thanks").assistant({ input: 93_510, output: 5, text: "Ok" }));
  });

  const summed = () =>
    withHostedTool(started(80_000), {
      ...figures(240_000, 21_000, 300),
      server_tool_use: { web_search_requests: 2 },
    });

  test("is not taken for one huge prompt where only the sum is stated", async () => {
    const reading = await readingOfRecords(summed());
    const report = buildReport(reading);
    expect(report.window.tokens).toBe(200_000);
    expect(report.usedTokens).toBeGreaterThan(80_300);
    expect(report.usedTokens).toBeLessThan(90_000);
    expect(reading.digest).toMatchObject({ basis: "adjusted", totals: { inputTokens: 341_000 } });
    expect(describeAdjustments(report.diagnostics)[0]).toContain("261,000");
  });

  test("leaves the size of its results to the next request", async () => {
    const session = summed().user("Thanks").assistant({ input: 91_000, output: 5, text: "Ok" });
    const report = await reportOf(session);
    expect(tokensOf(report, "conversation.toolOutput")).toBeGreaterThan(10_500);
    expect(tokensOf(report, "conversation.unattributed")).toBeLessThan(50);
    expectTailsToAgree(session);
  });
});

test("search results that the provider sends with only some requests keep their own row", async () => {
  const session = new CodexBuilder().user("Hello").assistant({ input: 20_000, output: 5, text: "Hi" });
  const sizeAfter = async (input: number) => {
    const report = await reportOf(session.assistant({ input, output: 5, text: "Ok" }));
    expect(tokensOf(report, "conversation.unattributed")).toBe(0);
    session.user("More");
    return Math.round(tokensOf(report, "conversation.toolOutput") / 1000);
  };
  session.user("Search").item({ type: "web_search_call", action: { query: "vat" } });
  expect([await sizeAfter(32_000), await sizeAfter(21_000), await sizeAfter(32_000)]).toEqual([12, 1, 12]);
  expectTailsToAgree(session);
});

describe("a gateway whose input already includes the cached tokens", () => {
  const reply = (size: number, cached: number) => ({ input: size + cached, cached, output: 5, text: "Ok" });

  test("has them counted once, also after a compaction", async () => {
    const session = new PiBuilder({ model: "homemade" }).user("Hello").assistant(reply(70_000, 0));
    session.user("Go on").assistant(reply(70_020, 69_900));
    expect((await readingOfRecords(session)).digest).toMatchObject({
      usedTokens: 70_025,
      totals: { inputTokens: 140_020 },
    });
    session.compaction("Summary").user("Next").assistant(reply(9000, 8000));
    expect((await reportOf(session)).usedTokens).toBe(9005);
    expectTailsToAgree(session.user("More").assistant(reply(9020, 8900)));
  });

  test("is found out although its first request was cached too", async () => {
    const session = new PiBuilder().user("Hello").assistant(reply(30_000, 12_000));
    expect((await reportOf(session.user("Go on").assistant(reply(30_020, 30_000)))).usedTokens).toBe(30_025);
  });

  test("is not suspected where a large prompt explains the growth", async () => {
    const session = started(30_000)
      .user(prose(30_000))
      .assistant({ input: 60_100, cached: 30_000, output: 5, text: "Ok" });
    expect((await reportOf(session)).usedTokens).toBe(60_105);
  });
});

describe("a server that states no cache", () => {
  const local = (...inputs: number[]) =>
    inputs.reduce(
      (session, input) => session.user(prose(8000)).assistant({ input, output: 5, text: "Ok" }),
      new PiBuilder({ model: "homemade" }),
    );

  test("and counts only the new tokens has them added up, and the report says so", async () => {
    const session = local(14_000, 8000, 8000, 8000);
    const report = await reportOf(session);
    expect(report.usedTokens).toBe(14_000 + 3 * 8000 + 4 * 5);
    const text = reportLines(report, { width: 88, hasColour: false }).join(" ");
    expect(text).toContain("The provider stated 8,000");
    expect(text).not.toContain("The provider reported");
    expectTailsToAgree(session);
  });

  test("is believed whenever it counts the whole prompt", async () => {
    expect((await reportOf(local(14_000, 22_000, 30_000))).usedTokens).toBe(30_005);
    expect((await reportOf(local(14_000, 8000, 29_000))).usedTokens).toBe(29_005);
  });
});

test("a total without the thinking that the next request drops is not the provider's", async () => {
  const session = started(9000).assistant({
    input: 9020,
    output: 3010,
    thinking: "Hm",
    thinkingTokens: 3000,
    text: "Yes",
  });
  expect((await readingOfRecords(session)).digest).toMatchObject({ usedTokens: 12_030, basis: "reported" });
  const reading = await readingOfRecords(session.user("More"));
  expect(reading.digest.basis).toBe("adjusted");
  expect(describeAdjustments(buildReport(reading).diagnostics)[0]).toContain("leaves out ~3.0K");
});

test("honest figures that carry on from one another end the doubt in a server", async () => {
  const session = new PiBuilder().user("Hello").assistant({ input: 52_000, output: 10, text: "Hi" });
  session.user(prose(20_000)).assistant({ input: 24_000, output: 10, text: "Hi" });
  expect((await reportOf(session)).usedTokens).toBeGreaterThan(70_000);
  for (const input of [24_020, 24_040]) session.user("Hi").assistant({ input, output: 10, text: "Hi" });
  expect((await reportOf(session)).usedTokens).toBe(24_050);
});

test("a first request with searches is no smaller than what it wrote to the cache", async () => {
  const searches = { web_search_requests: 3 };
  const usage = { ...figures(0, 10, 0), cache_creation_input_tokens: 60_000, server_tool_use: searches };
  const report = await reportOf(withHostedTool(new ClaudeBuilder({ model: MODEL }).user("Hi"), usage));
  expect(report.usedTokens).toBeGreaterThanOrEqual(60_000);
});
