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
    expect((await reportOf(session, NO_HOME, { agentWindow: 1_000_000 })).compactsAtTokens).toBe(367_000);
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
      33_000,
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

const through = (sizes, session = new ClaudeBuilder()) =>
  sizes.reduce((built, size) => at(size, built), session);
const current = (options = {}) =>
  new ClaudeBuilder({ version: "2.1.341", model: "claude-opus-5-5", ...options });
const printing = (session, output) =>
  session.line({
    type: "system",
    subtype: "local_command",
    content: `<local-command-stdout>${output}</local-command-stdout>`,
  });

async function limitsOf(session, env = NO_HOME, stated = {}) {
  const { window, compactsAtTokens, reserveSource } = await reportOf(session, env, stated);
  return [window.tokens, window.source, compactsAtTokens, reserveSource];
}

describe("the compaction point", () => {
  test("lies within the window that the agent works in, not the model's", async () => {
    expect(await reportOf(at(362_000, current()), NO_HOME, { agentWindow: 1_000_000 })).toMatchObject({
      window: { tokens: 400_000, source: "assumed" },
      compactsAtTokens: 367_000,
      reserveTokens: 33_000,
      percent: 90.5,
    });
  });

  test("outlasts one request past it, and not two", async () => {
    expect(await limitsOf(through([360_000, 370_000], current()))).toEqual([
      400_000,
      "assumed",
      367_000,
      "assumed",
    ]);
    expect(await limitsOf(through([370_000, 372_000], current()))).toEqual([
      1_000_000,
      "assumed",
      967_000,
      "assumed",
    ]);
  });

  test("stays outlived after a manual compaction, and returns with an automatic one", async () => {
    const long = () => through([450_000, 460_000], current()).compaction("Summary", { trigger: "manual" });
    expect(await limitsOf(at(30_000, long()))).toEqual([1_000_000, "observed", 967_000, "assumed"]);
    const again = through([360_000, 368_000], long()).compaction("Summary", {
      trigger: "auto",
      preTokens: 368_500,
    });
    expect(await limitsOf(at(30_000, again))).toEqual([400_000, "observed", 367_000, "observed"]);
  });

  test("is unknown once it is outlived in a window that cannot be larger", async () => {
    const report = await reportOf(through([246_000, 248_000], new CodexBuilder()));
    expect(report).toMatchObject({
      window: { tokens: 258_400 },
      compactsAtTokens: null,
      reserveTokens: null,
    });
    expect(report.freeTokens).toBeGreaterThan(9000);
  });

  test("from a setting gives way to a session that goes on past it", async () => {
    const env = homeWith({ ".claude/settings.json": '{"autoCompactWindow":200000}' });
    expect(await limitsOf(at(170_000, current()), env)).toEqual([200_000, "agent", 167_000, "agent"]);
    expect((await limitsOf(through([170_000, 180_000], current()), env))[0]).toBe(1_000_000);
  });

  test("follows /autocompact, whatever the session did before it", async () => {
    const session = printing(
      through([300_000, 310_000], current()),
      "Auto-compact window for Opus 5.5 set to 200k tokens",
    );
    expect(await limitsOf(session)).toEqual([200_000, "agent", 167_000, "agent"]);
  });
});

describe("a saved /context", () => {
  const figures = "21.8k / 300k (7%)\nAutocompact buffer: 33k";
  const stating = () => printing(at(21_000, current()), `Context usage\n${figures}`);

  test("is read as the terminal draws it, and as the note that follows", async () => {
    const note = at(21_000, current()).user(`## Context Usage\n\n**Tokens:** ${figures}`, { isMeta: true });
    for (const session of [stating(), note])
      expect(await limitsOf(at(22_000, session))).toEqual([300_000, "agent", 267_000, "agent"]);
  });

  test.each([
    ["another model", (session) => session.assistant({ input: 22_000, text: "Ok", model: "claude-fable-5" })],
    ["a resume", (session) => at(22_000, session.raw({ type: "cost-state", sessionId: "session-1" }))],
    ["an upgrade", (session) => session.user("Go", { version: "2.1.342" })],
    ["a larger request", (session) => at(310_000, session)],
    ["two requests past its compaction point", (session) => through([270_000, 271_000], session)],
  ])("ends with %s", async (_name, goOn) => {
    expect((await limitsOf(goOn(stating()))).slice(0, 2)).toEqual([400_000, "assumed"]);
  });
});

describe("the user's correction", () => {
  const corrected = (tokens) =>
    homeWith({
      ".config/brimful/settings.json": JSON.stringify({
        version: 1,
        windows: { "claude-code/claude-opus-5-5": tokens },
      }),
    });

  test("replaces an assumed window", async () => {
    expect(await limitsOf(at(50_000, current()), corrected(1_000_000))).toEqual([
      1_000_000,
      "user",
      967_000,
      "assumed",
    ]);
  });

  test.each([
    ["outgrows it", 200_000, () => at(250_000, current())],
    [
      "compacts far below it",
      1_000_000,
      () => at(368_000, current()).compaction("Summary", { trigger: "auto", preTokens: 368_100 }),
    ],
    ["states a smaller one", 1_000_000, () => printing(at(9000, current()), "Context usage 9k/400k tokens")],
  ])("is not used for a session that %s", async (_name, tokens, session) => {
    const { window } = await reportOf(session(), corrected(tokens));
    expect(window).toEqual({ tokens: 400_000, source: expect.not.stringMatching("user") });
  });
});
