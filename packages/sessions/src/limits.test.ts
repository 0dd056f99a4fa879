import { describe, expect, test } from "vitest";
import {
  ClaudeBuilder,
  CodexBuilder,
  NO_HOME,
  PiBuilder,
  reportOf,
  temporaryFolder,
} from "./testing/index.ts";

const at = (input, session = new ClaudeBuilder()) =>
  session.user("Go").assistant({ input, output: 0, text: "Ok" });
const homeWith = (files) => ({ HOME: temporaryFolder(files) });

describe("the window", () => {
  test("is assumed to be the smallest usual one, though the model could have more", async () => {
    expect((await reportOf(at(50_000))).window).toEqual({ tokens: 200_000, source: "assumed" });
  });

  test("is not shown as 200K once a request has passed that, even after a compaction", async () => {
    const session = at(30_000, at(250_000).compaction("Summary"));
    expect((await reportOf(session)).window).toEqual({ tokens: 1_000_000, source: "observed" });
  });

  test("is not shown as 200K where the file begins with a compaction from far above that", async () => {
    const session = new ClaudeBuilder().compaction("Summary", { trigger: "auto", preTokens: 960_000 });
    expect(await reportOf(at(30_000, session))).toMatchObject({
      window: { tokens: 1_000_000 },
      reserveTokens: 40_000,
    });
  });

  test("starts afresh with another model", async () => {
    const session = at(250_000)
      .compaction("Summary")
      .assistant({ input: 30_000, text: "Ok", model: "claude-haiku-4-5" });
    expect((await reportOf(session)).window.tokens).toBe(200_000);
  });

  test("is read from a recorded /context, with its reserve", async () => {
    const output =
      "<local-command-stdout>## Context Usage\n**Tokens:** 21.8k / 400k (5%)\n| Autocompact buffer | 33k | 8.3% |";
    const session = at(21_000).line({ type: "system", subtype: "local_command", content: output });
    expect(await reportOf(session)).toMatchObject({
      window: { tokens: 400_000, source: "agent" },
      reserveTokens: 33_000,
      reserveSource: "agent",
    });
    expect((await reportOf(session, NO_HOME, { agentWindow: 1_000_000 })).reserveTokens).toBe(633_000);
  });

  test("is the user's before the agent's, and a percent over 100 is not capped", async () => {
    const settings = JSON.stringify({ version: 1, windows: { "codex/gpt-5.5": 100_000 } });
    const env = homeWith({ ".config/brimful/settings.json": settings });
    const report = await reportOf(at(150_000, new CodexBuilder({ model: "gpt-5.5" })), env);
    expect(report).toMatchObject({
      window: { tokens: 100_000, source: "user" },
      percent: 150,
      freeTokens: 0,
    });
  });

  test("comes from Pi's model list, comments and all", async () => {
    const env = homeWith({
      ".pi/agent/models.json":
        '{"providers":{"example":{"models":[\n// local\n{"id":"small","contextWindow":32768},]}}}',
    });
    expect((await reportOf(at(900, new PiBuilder({ model: "small" })), env)).window).toEqual({
      tokens: 32_768,
      source: "agent",
    });
  });

  test("is unknown, not 0, where no model is named", async () => {
    expect(await reportOf(new PiBuilder().user("Hello"))).toMatchObject({
      window: { tokens: null },
      percent: null,
      freeTokens: null,
      reserveTokens: null,
    });
  });
});

describe("the reserve", () => {
  test("leaves no room once compaction is due", async () => {
    expect(await reportOf(at(170_000))).toMatchObject({
      reserveTokens: 33_000,
      reserveSource: "assumed",
      freeTokens: 0,
      percent: 85,
    });
  });

  test("is learned from an automatic compaction, and not from a manual one", async () => {
    const after = (trigger) => reportOf(at(140_000).compaction("Summary", { trigger, preTokens: 141_000 }));
    expect(await after("auto")).toMatchObject({ reserveTokens: 59_000, reserveSource: "observed" });
    expect(await after("manual")).toMatchObject({ reserveTokens: 33_000, reserveSource: "assumed" });
  });

  test.each([
    ["a much larger request", { input: 300_000 }],
    ["another model", { input: 30_000, model: "claude-haiku-4-5" }],
  ])("that a compaction showed is forgotten after %s", async (_name, reply) => {
    const session = at(140_000).compaction("Summary", { trigger: "auto", preTokens: 141_000 });
    const report = await reportOf(session.assistant({ ...reply, text: "Ok" }));
    expect(report).toMatchObject({ reserveTokens: 33_000, reserveSource: "assumed" });
  });

  test.each([
    [new ClaudeBuilder(), ".claude/settings.json", '{"autoCompactEnabled":false}', 0],
    [
      new ClaudeBuilder(),
      ".claude/settings.json",
      '{"env":{"CLAUDE_CODE_AUTO_COMPACT_WINDOW":"150000"}}',
      83_000,
    ],
    [new CodexBuilder(), ".codex/config.toml", "model_auto_compact_token_limit = 200000", 58_400],
    [new PiBuilder(), ".pi/agent/settings.json", '{"compaction":{"enabled":false}}', 0],
    [
      new PiBuilder({ model: "m" }),
      ".pi/agent/settings.json",
      '{"compaction":{"reserveTokens":1,"modelOverrides":{"example/m":{"reserveTokens":9000}}}}',
      9000,
    ],
  ])("comes from the agent's settings (%#)", async (session, file, text, reserveTokens) => {
    expect(await reportOf(at(9000, session), homeWith({ [file]: text }))).toMatchObject({
      reserveTokens,
      reserveSource: "agent",
    });
  });
});
