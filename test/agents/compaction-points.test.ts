// The scripted model reports a size just under a figure, and then one just over it. The agent must compact
// only after the second, and Brimful must have given that figure from the transcript before either.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildReport } from "@brimful/core";
import { readSession } from "@brimful/sessions";
import { describe, expect, test } from "vitest";
import type { ToolCall } from "../model-server/reply.ts";
import { setUpClaude } from "./claude.ts";
import { setUpCodex } from "./codex.ts";
import { claudeBinary, installedScript } from "./installs.ts";
import { type Launch, transcriptFiles } from "./launch.ts";
import { setUpPi } from "./pi.ts";
import type { Sandbox } from "./sandbox.ts";
import { createStage } from "./stage.ts";

/** More than a reply and a tool's output add to the reported size. */
const MARGIN = 400;

const OPENING_TOKENS = 20_000;

interface Case {
  name: string;
  window: number;
  compactsAt: number;
  env?: Record<string, string>;
  /** By path from the home folder (`~/`) or the git root. TOML goes before what the file already has, and JSON into it. */
  files?: Record<string, string | object>;
  /** Starts the agent in `src`, below the git root. */
  startsBelowRoot?: boolean;
  /** The agent leaves it to the provider to refuse a request, which the scripted model never does. */
  waitsForRefusal?: boolean;
}

interface Runner {
  launch(sandbox: Sandbox, modelUrl: string): Launch;
  call(step: number): ToolCall;
}

function addSettings({ home, project }: Sandbox, files: NonNullable<Case["files"]>): void {
  for (const [name, added] of Object.entries(files)) {
    const [folder, path] = name.startsWith("~/") ? [home, name.slice(2)] : [project, name];
    mkdirSync(join(folder, path, ".."), { recursive: true });
    const before = readFileSync(join(folder, path), { encoding: "utf8", flag: "a+" });
    const text =
      typeof added === "string"
        ? `${added.replace("PROJECT", project)}\n${before}`
        : JSON.stringify({ ...JSON.parse(before || "{}"), ...added });
    writeFileSync(join(folder, path), text);
  }
}

async function check(runner: Runner, { window, compactsAt, env, files = {}, ...options }: Case) {
  const { sandbox, server } = await createStage();
  const launch = runner.launch(sandbox, server.url);
  const cwd = options.startsBelowRoot ? join(launch.cwd, "src") : launch.cwd;
  const environment = { ...launch.env, ...env };
  mkdirSync(cwd, { recursive: true });
  execFileSync("git", ["init", "--quiet"], { cwd: launch.cwd, env: launch.env });
  addSettings(sandbox, files);
  const sizes = [
    OPENING_TOKENS,
    compactsAt - MARGIN,
    ...(options.waitsForRefusal ? [] : [compactsAt + MARGIN]),
  ];
  server.script(
    ...sizes.map((inputTokens, step) => ({
      inputTokens,
      text: `Reply ${step}.`,
      toolCalls: [runner.call(step)],
    })),
  );
  const agent = spawn(launch.command, launch.args, {
    cwd,
    env: environment,
    stdio: "ignore",
    timeout: 100_000,
  });
  await once(agent, "close");

  const kinds = server.requests.map(({ kind }) => kind).filter((kind) => kind !== "title");
  const next = options.waitsForRefusal ? "main" : "compaction";
  expect(kinds.slice(0, sizes.length + 1)).toEqual([...sizes.map(() => "main"), next]);

  const [file = ""] = transcriptFiles(launch);
  const lines = readFileSync(file, "utf8").split("\n");
  const cut = lines.findIndex((line) => line.includes("Reply 1."));
  expect(cut).toBeGreaterThan(0);
  writeFileSync(file, `${lines.slice(0, cut).join("\n")}\n`);
  expect(buildReport(await readSession({ session: file, env: environment }))).toMatchObject({
    window: { tokens: window },
    compactsAtTokens: compactsAt,
  });
}

describe("Claude Code", () => {
  const runner: Runner = {
    launch: (sandbox, url) => ({
      ...setUpClaude(sandbox, url),
      command: claudeBinary(),
      args: ["-p", "Go."],
    }),
    call: (step) => ({ name: "Bash", input: { command: `echo ${step}` } }),
  };
  const within = (autoCompactWindow: number | string) => ({ autoCompactWindow });
  const [USER, SHARED, LOCAL] = [
    "~/.claude/settings.json",
    ".claude/settings.json",
    ".claude/settings.local.json",
  ];
  const opus = { ANTHROPIC_MODEL: "claude-opus-4-8" };

  test.each<Case>([
    { name: "no setting, on a 1M model", window: 400_000, compactsAt: 367_000 },
    {
      name: "the model's own setting before the general one",
      env: opus,
      files: { [USER]: { ...within(300_000), modelSettings: { "claude-opus-4-8": within(200_000) } } },
      window: 200_000,
      compactsAt: 167_000,
    },
    {
      name: "the project's general setting before the user's for the model",
      env: opus,
      files: { [USER]: { modelSettings: { "claude-opus-4-8": within(200_000) } }, [SHARED]: within(250_000) },
      window: 250_000,
      compactsAt: 217_000,
    },
    {
      name: "the local settings at the git root before the folder's own",
      startsBelowRoot: true,
      files: {
        [LOCAL]: within(220_000),
        [`src/${LOCAL}`]: within(240_000),
        [`src/${SHARED}`]: within(260_000),
      },
      window: 220_000,
      compactsAt: 187_000,
    },
    {
      name: "the variable before any setting",
      env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "500k" },
      files: { [LOCAL]: within(220_000) },
      window: 500_000,
      compactsAt: 467_000,
    },
    {
      name: "a file's variable before the environment's, raised to 100K",
      env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "500k" },
      files: { [USER]: { env: { CLAUDE_CODE_AUTO_COMPACT_WINDOW: "50000" } } },
      window: 100_000,
      compactsAt: 67_000,
    },
    {
      name: "a percent",
      env: { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: "50" },
      window: 1_000_000,
      compactsAt: 490_000,
    },
    {
      name: "the window of a model that is not Claude",
      env: { ANTHROPIC_MODEL: "orchard-1", CLAUDE_CODE_MAX_CONTEXT_TOKENS: "128000" },
      window: 128_000,
      compactsAt: 95_000,
    },
    {
      name: "a shorter reply, on a 200K model",
      env: { ANTHROPIC_MODEL: "claude-sonnet-4-6", CLAUDE_CODE_MAX_OUTPUT_TOKENS: "8000" },
      window: 200_000,
      compactsAt: 179_000,
    },
    {
      name: "[1m] on the model in the settings",
      files: { [USER]: { model: "claude-sonnet-4-6[1m]", ...within(600_000) } },
      window: 600_000,
      compactsAt: 567_000,
    },
    {
      name: "no compaction before the window's edge, on a model before 4.6",
      env: { ANTHROPIC_MODEL: "claude-haiku-4-5" },
      waitsForRefusal: true,
      window: 200_000,
      compactsAt: 200_000,
    },
  ])("$name", (each) => check(runner, each));
});

describe("Codex", () => {
  const runner: Runner = {
    launch: (sandbox, url) => ({
      ...setUpCodex(sandbox, url, { model: "gpt-5.5" }),
      args: [installedScript("codex"), "exec", "Go."],
    }),
    call: () => ({ name: "update_plan", input: { plan: [] } }),
  };
  const limit = (tokens: number) => `model_auto_compact_token_limit = ${tokens}`;
  const [USER, PROJECT] = ["~/.codex/config.toml", ".codex/config.toml"];

  test.each<Case>([
    { name: "no setting", window: 258_400, compactsAt: 244_800 },
    {
      name: "a smaller window, which a later limit does not pass",
      files: { [USER]: `model_context_window = 150000\n${limit(140_000)}` },
      window: 142_500,
      compactsAt: 135_000,
    },
    {
      name: "a trusted project's limit before the user's",
      startsBelowRoot: true,
      files: {
        [USER]: `${limit(100_000)}\nprojects."PROJECT".trust_level = "trusted"`,
        [PROJECT]: limit(120_000),
      },
      window: 258_400,
      compactsAt: 120_000,
    },
    {
      name: "the user's limit where the project is not trusted",
      files: { [USER]: limit(100_000), [PROJECT]: limit(120_000) },
      window: 258_400,
      compactsAt: 100_000,
    },
  ])("$name", (each) => check(runner, each));
});

describe("Pi", () => {
  const runner: Runner = {
    launch(sandbox, url) {
      const launch = setUpPi(sandbox, url, { mode: "terminal" });
      return { ...launch, args: [...launch.args, "-p", "Go."] };
    },
    call: (step) => ({ name: "bash", input: { command: `echo ${step}` } }),
  };
  const reserving = (reserveTokens: number, more = {}) => ({
    compaction: { keepRecentTokens: 5, reserveTokens, ...more },
  });
  const [USER, PROJECT] = ["~/.pi/agent/settings.json", ".pi/settings.json"];
  const modelOverrides = { "mock-anthropic/claude-sonnet-4-6": { reserveTokens: 50_000 } };

  test.each<Case>([
    {
      name: "no setting",
      files: { [USER]: { compaction: { keepRecentTokens: 5 } } },
      window: 200_000,
      compactsAt: 183_616,
    },
    {
      name: "a trusted project's reserve before the user's",
      files: { [USER]: reserving(30_000), [PROJECT]: reserving(40_000) },
      window: 200_000,
      compactsAt: 160_000,
    },
    {
      name: "the user's reserve for the model before the project's general one",
      files: { [USER]: reserving(30_000, { modelOverrides }), [PROJECT]: reserving(40_000) },
      window: 200_000,
      compactsAt: 150_000,
    },
    {
      name: "the user's reserve where the project is not trusted",
      files: { [USER]: { ...reserving(30_000), defaultProjectTrust: "ask" }, [PROJECT]: reserving(40_000) },
      window: 200_000,
      compactsAt: 170_000,
    },
  ])("$name", (each) => check(runner, each));
});
