import { allRows, PiBuilder, prose, reportOf, tokensOf } from "@brimful/sessions/testing";
import { expect, test } from "vitest";

const labels = (report) => allRows(report.groups).map((row) => row.label);
const started = (options) =>
  new PiBuilder(options).user("Hello").assistant({ input: 3000, cached: 2000, output: 5, text: "Hi" });

test.each([
  [1, 5],
  [3, "entry-5"],
])("a version %i compaction keeps the entries from the one that it names", async (version, firstKept) => {
  const session = started({ version })
    .user(prose(9000))
    .assistant({ input: 13_000, output: 5, text: "Long" });
  const report = await reportOf(
    session
      .user("Kept")
      .assistant({ input: 13_015, output: 5, text: "Yes" })
      .compaction(prose(200), firstKept),
  );
  expect(report).toMatchObject({ reportedInputTokens: null, session: { requests: 3, compactions: 1 } });
  expect(labels(report)).toEqual(expect.arrayContaining(["Kept", "Yes"]));
  expect(labels(report)).not.toContain("Long");
  expect(report.usedTokens / 3250).toBeCloseTo(1, 1);
});

test("thinking that a compaction kept is left out where the next prompt will drop it", async () => {
  const session = started({ model: "gpt-5.5" }).user("Kept");
  const kept = session.leaf;
  session.assistant({ input: 3015, output: 905, thinkingTokens: 900, thinking: "Plan", text: "Yes" });
  expect(tokensOf(await reportOf(session), "conversation.thinking")).toBe(900);
  expect(tokensOf(await reportOf(session.compaction("Summary", kept)), "conversation.thinking")).toBe(0);
});

test("the leaf is the last entry, even from before a compaction", async () => {
  const session = started();
  const fork = session.leaf;
  session.user("Away").assistant({ input: 3015, output: 5, text: "Gone" }).compaction("Summary");
  session.leaf = fork;
  const report = await reportOf(session.entry({ type: "branch_summary", summary: "Tried another way" }));
  expect(report).toMatchObject({ reportedInputTokens: 3000, session: { requests: 1, compactions: 0 } });
  expect(tokensOf(report, "conversation.compactionSummaries")).toBeGreaterThan(0);
});

test("an aborted reply's output is not kept, and without usage it is no request", async () => {
  const session = started().assistant({ input: 0, text: prose(900) }, { stopReason: "aborted" });
  expect(await reportOf(session)).toMatchObject({
    session: { requests: 1 },
    reportedInputTokens: 3000,
    usedTokens: 3005,
  });
});

test("extensions' messages and shell commands are context; their state and details are not", async () => {
  const unsent = started()
    .entry({ type: "custom", data: prose(900) })
    .message({ role: "bashExecution", command: "env", output: prose(900), excludeFromContext: true });
  expect((await reportOf(unsent)).usedTokens).toBe(3005);
  const sent = unsent
    .entry({ type: "custom_message", customType: "notes", content: prose(300), details: prose(900) })
    .message({ role: "bashExecution", command: "ls", output: prose(300) });
  expect(tokensOf(await reportOf(sent), "conversation.injected") / 650).toBeCloseTo(1, 0.6);
});

test("system messages patch sections and tools by name, and the user's rules are project_context", async () => {
  const project_context = `<project_context>\n<project_instructions path="/p/AGENTS.md">\n${prose(500)}</project_instructions>\n</project_context>`;
  const toolsAdded = ["read", "deploy", "mcp__db__query"].map((name) => ({ name, description: prose(100) }));
  const session = new PiBuilder().message({
    role: "system",
    sections: { rules: prose(900), project_context },
    toolsAdded,
  });
  const before = await reportOf(session);
  expect(before.breakdown.rules).toBe(tokensOf(before, "/p/AGENTS.md"));
  expect(before.breakdown.systemPrompt).toBeGreaterThan(before.breakdown.rules);
  expect(tokensOf(before, "toolDefinitions.extension")).toBe(tokensOf(before, "deploy"));

  const patch = {
    role: "system",
    sections: { rules: "Be brief.", project_context: null },
    toolsRemoved: [{ name: "mcp__db__query" }],
  };
  const after = await reportOf(session.message(patch));
  expect(after.breakdown).toMatchObject({ rules: 0, mcp: 0, tools: before.breakdown.tools });
  expect(after.breakdown.systemPrompt).toBeLessThan(10);
});

test("a prompt that a newer Pi records in an old session comes out of the unrecorded cost", async () => {
  const session = started()
    .message({ role: "system", sections: { preamble: prose(2000) } })
    .user("Again");
  const report = await reportOf(session.assistant({ input: 3015, output: 5, text: "Ok" }));
  expect(report.breakdown.systemPrompt).toBeGreaterThan(1800);
  expect(report.diagnostics.removedWithoutRecord).toBe(0);
});

test("an edit takes its target out of the context", async () => {
  const session = started().user(prose(4000));
  expect(
    (await reportOf(session.entry({ type: "context_edit", targetId: session.leaf, replacement: null })))
      .usedTokens,
  ).toBe(3005);
});

test("only the newest summary is sent, even where the kept entries reach back past the one before", async () => {
  const session = started();
  const firstKept = session.user("Kept").leaf;
  session.compaction(prose(5000), firstKept).user("More").compaction(prose(200), firstKept);
  const report = await reportOf(session);
  expect(labels(report)).toContain("Kept");
  expect(tokensOf(report, "conversation.compactionSummaries")).toBeLessThan(400);
});
