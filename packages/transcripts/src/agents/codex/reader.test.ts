import { allRows, CodexBuilder, codexMessage, prose, reportOf, tokensOf } from "@brimful/sessions/testing";
import { expect, test } from "vitest";

const BASE = prose(3000);
const SKILLS = `<skills_instructions>\n${prose(200)}\n### Available skills\n- ship: Ships.\n- lint: Lints.\n### How to use\n- Step: read it.\n</skills_instructions>`;
const RULES = `# AGENTS.md instructions for /p\n\n${prose(1000)}`;
const shell = (id) => ({ id, name: "exec_command", input: { cmd: `cat ${id}.ts` } });
const labels = (report) => allRows(report.groups).map((row) => row.label);

const started = (options) =>
  new CodexBuilder({ baseInstructions: BASE, ...options })
    .item(codexMessage("developer", SKILLS))
    .item(codexMessage("user", RULES))
    .user("Hello")
    .assistant({ input: 12_000, cached: 9000, output: 5, text: "Hi" });

test("the prompt size already includes cached tokens, and the window is the agent's", async () => {
  expect(await reportOf(started())).toMatchObject({
    reportedInputTokens: 12_000,
    usedTokens: 12_005,
    window: { tokens: 258_400, source: "agent" },
  });
});

test("the opening messages are instructions, and the unrecorded tools are what is left", async () => {
  const report = await reportOf(started());
  expect(labels(report)).toEqual(expect.arrayContaining(["/p/AGENTS.md", "ship", "lint"]));
  expect(labels(report)).not.toContain("Step");
  expect(report.breakdown.systemPrompt / 3000).toBeCloseTo(1, 1);
  expect(report.breakdown.conversation).toBeLessThan(20);
  expect(tokensOf(report, "toolDefinitions.unrecorded")).toBeGreaterThan(7000);
});

test("base instructions that are repeated as a message count once", async () => {
  const session = new CodexBuilder({ baseInstructions: BASE })
    .item(codexMessage("developer", BASE))
    .user("Hello");
  expect((await reportOf(session)).breakdown.systemPrompt / 3000).toBeCloseTo(1, 1);
});

test("usage with no info, no input or a repeated total is no request", async () => {
  const session = started();
  session.raw(session.records.at(-2)).event("token_count", { info: null }).usage({ input: 0 });
  expect((await reportOf(session)).session.requests).toBe(1);
});

test("a tool's output written before its response's usage belongs to the next request", async () => {
  const session = started()
    .user("Go")
    .assistant({ input: 12_012, output: 20, calls: [shell("a")] })
    .result("a", prose(5000));
  const waiting = await reportOf(session);
  expect(waiting.reportedInputTokens).toBe(12_012);
  expect((waiting.usedTokens - 12_032) / 5000).toBeCloseTo(1, 1);
  const report = await reportOf(session.assistant({ input: 17_050, output: 5, text: "Read" }));
  expect(report.groups[2].children.find((row) => row.id === "conversation.toolOutput")).toMatchObject({
    tokens: 5018,
    evidence: "derived",
  });
});

test("usage written before its response's items still closes the request before them", async () => {
  const session = new CodexBuilder({ meta: { cli_version: "0.44.0" } })
    .user("Hello")
    .usage({ input: 5000, output: 900 })
    .item(codexMessage("assistant", prose(900)));
  expect(await reportOf(session)).toMatchObject({ session: { requests: 1 }, usedTokens: 5900 });
});

test("a response with no items does not claim the next one's", async () => {
  const session = started()
    .user("Go")
    .usage({ input: 12_012 })
    .assistant({ input: 12_012, output: 20, calls: [shell("a")] });
  expect((await reportOf(session.result("a", prose(5000)))).usedTokens).toBeGreaterThan(17_000);
});

test("encrypted reasoning costs what the provider says it did", async () => {
  const report = await reportOf(
    started()
      .user("Go")
      .assistant({ input: 12_012, output: 905, thinkingTokens: 900, thinking: "Plan", text: "Ok" }),
  );
  expect(allRows(report.groups).find((row) => row.id === "conversation.thinking")).toMatchObject({
    tokens: 900,
    evidence: "measured",
  });
});

test("after a compaction the opening messages count once, and the encrypted summary takes what is left", async () => {
  const session = started().user(prose(40_000)).assistant({ input: 52_100, output: 5, text: "Ok" });
  const before = await reportOf(session);
  const compacted = await reportOf(
    session
      .event("task_started")
      .compaction("x".repeat(500), [codexMessage("user", "Hello")])
      .event("task_complete"),
  );
  expect(compacted).toMatchObject({
    reportedInputTokens: null,
    reserveSource: "assumed",
    breakdown: { rules: before.breakdown.rules },
  });
  expect(compacted.usedTokens / 12_000).toBeCloseTo(1.1, 0.7);

  session.item(codexMessage("developer", SKILLS)).item(codexMessage("user", RULES)).user("Go on");
  const after = await reportOf(session.assistant({ input: 18_000, output: 5, text: "Ok" }));
  expect(after.breakdown.rules).toBe(before.breakdown.rules);
  expect(tokensOf(after, "Encrypted summary") / 6000).toBeCloseTo(1, 1);
});

test("a compaction in the middle of a turn shows the reserve", async () => {
  const session = started()
    .user(prose(200_000))
    .assistant({ input: 220_000, output: 400, calls: [shell("a")] })
    .result("a", "ok");
  expect(await reportOf(session.compaction("x"))).toMatchObject({
    reserveTokens: 38_000,
    reserveSource: "observed",
  });
});

test("a fork that replays its parent counts the history once, under its own id", async () => {
  const parent = started({ id: "parent" });
  const fork = new CodexBuilder({ id: "fork", baseInstructions: BASE, meta: { forked_from_id: "parent" } });
  const records = [...fork.records, ...parent.records];
  for (const all of [records, [...parent.records, ...records]]) {
    expect(await reportOf({ records: all })).toMatchObject({
      session: { id: "fork", requests: 1 },
      usedTokens: 12_005,
    });
  }
});

test("a review's own messages and usage stay out, and its result comes in", async () => {
  const session = started()
    .event("entered_review_mode")
    .item(codexMessage("user", prose(900)))
    .usage({ input: 90_000 });
  session.item(codexMessage("user", "<user_action>Looks fine</user_action>")).event("exited_review_mode");
  const report = await reportOf(session);
  expect(report.reportedInputTokens).toBe(12_000);
  expect(report.usedTokens).toBeLessThan(12_050);
  expect(labels(report)).toContain("Looks fine");
});

test("rolling a turn back takes it out", async () => {
  const session = started()
    .user("Oops")
    .assistant({ input: 12_012, output: 5, text: "Ok" })
    .event("thread_rolled_back", { num_turns: 1 });
  expect(await reportOf(session)).toMatchObject({ session: { requests: 1 }, usedTokens: 12_005 });
});

test("deferred tools cost nothing until a search loads them, under their server", async () => {
  const tool = (name, more) => ({ name, description: prose(500), ...more });
  const session = started({ meta: { dynamic_tools: [tool("open"), tool("later", { deferLoading: true })] } });
  const tools = [{ type: "namespace", name: "mcp__db", tools: [tool("query", { defer_loading: true })] }];
  const report = await reportOf(session.item({ type: "tool_search_output", call_id: "s", tools }));
  expect(tokensOf(report, "toolDefinitions.sdk") / 500).toBeCloseTo(1, 0.7);
  expect(tokensOf(report, "db")).toBe(report.breakdown.mcp);
  expect(report.breakdown.mcp).toBeGreaterThan(500);
});

test("a block's label outranks the tags in its text", async () => {
  const pasted = {
    ...codexMessage("user", RULES),
    internal_chat_message_metadata_passthrough: { content_item_kinds: ["user.text"] },
  };
  expect((await reportOf(new CodexBuilder().item(pasted))).breakdown.rules).toBe(0);
});
