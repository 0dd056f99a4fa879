import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { ClaudeBuilder } from "@brimful/transcripts/testing";
import { execaNode } from "execa";
import { expect, test } from "vitest";
import { BRIMFUL } from "../built.ts";

const run = (input: string, env: Record<string, string> = { NO_COLOR: "1" }, args: string[] = []) =>
  execaNode(BRIMFUL, ["statusline", ...args], {
    input,
    env: { HOME: homedir(), TZ: "UTC", ...env },
    extendEnv: false,
    reject: false,
  });

function inputFor(session: ClaudeBuilder | null, fields: object = {}): string {
  const path = join(homedir(), `${randomUUID()}.jsonl`);
  if (session) writeFileSync(path, session.text());
  return JSON.stringify({
    transcript_path: path,
    model: { id: "claude-opus-4-6[1m]", display_name: "Opus 4.6" },
    effort: { level: "high" },
    cost: { total_cost_usd: 2.84 },
    context_window: { context_window_size: 1_000_000, total_input_tokens: 9_000_000, current_usage: null },
    ...fields,
  });
}

const line = async (session: ClaudeBuilder | null, fields?: object) =>
  (await run(inputFor(session, fields))).stdout;

const FUTURE = Date.UTC(2099, 0, 15, 9);
const answered = (startedAt = FUTURE) =>
  new ClaudeBuilder({ startedAt })
    .user("Hi")
    .wait(3000)
    .assistant({ input: 120_000, output: 240, text: "Hello." });
const usageOf = (tokens: number) => ({
  context_window: {
    context_window_size: 200_000,
    current_usage: { input_tokens: 1000, cache_read_input_tokens: tokens - 1000 },
  },
});

test("it joins what Claude Code states with what the transcript shows", async () => {
  expect((await run(inputFor(answered()), { NO_COLOR: "1", COLUMNS: "160" })).stdout).toBe(
    "━───────── 12% 120K/1M · about 847K until compaction · claude-opus-4-6[1m] high · main · ↑120.0K ↓240 · $2.84 · 4.0s 60 tok/s · cache warm until 09:05",
  );
});

test("a long transcript gives its context and its totals", async () => {
  const session = answered();
  for (let step = 1; step <= 100; step++) {
    session
      .user("word ".repeat(1000))
      .assistant({ input: 120_000 + step * 1000, output: 10, text: "Noted." });
  }
  const { stdout: shown } = await run(inputFor(session), { NO_COLOR: "1", COLUMNS: "160" });
  expect(shown).toMatch(/22% 220K\/1M.*\$2\.84/);
  expect(shown).toContain("↑17.17M ↓1.2K");
});

test("Claude Code's usage stands while the file is missing or trails it", async () => {
  expect(await line(null, usageOf(50_000))).toContain("25% 50K/200K");
  expect(await line(answered(), usageOf(150_000))).toMatch(/75% 150K\/200K[^↑]*$/);
});

test("after a compaction the old figure is gone and the cache is cold", async () => {
  const session = new ClaudeBuilder({ startedAt: FUTURE })
    .user("Hi")
    .assistant({ input: 20_000, output: 5, text: "Hello." })
    .user("word ".repeat(30_000))
    .assistant({ input: 52_000, output: 5, text: "Read." })
    .compaction("A summary.");
  expect(await line(session, usageOf(52_000))).toMatch(/~2\dK\/200K.*cache cold$/);
});

test("the cache is cold after a long pause or a model switch, and Claude Code's own expiry wins", async () => {
  expect(await line(answered(Date.UTC(2020, 0)))).toContain("cache cold");
  expect(await line(answered(), { model: { id: "claude-haiku-4-5" } })).toContain("cache cold");
  const cache = { caching_observed: true, warm: true, ttl: "1h", expires_at: FUTURE / 1000 + 3600 };
  expect(await line(answered(), { prompt_cache: cache })).toContain("cache warm until 10:00");
  expect(await line(answered(), { prompt_cache: { ...cache, warm: false, expires_at: null } })).toContain(
    "cache cold",
  );
});

test("it fits COLUMNS, and has colour unless NO_COLOR is set", async () => {
  expect((await run(inputFor(answered()), { COLUMNS: "44", NO_COLOR: "1" })).stdout).toBe(
    "12% · about 847K until compaction",
  );
  expect((await run(inputFor(answered()), {})).stdout).toContain("\x1b[38;5;35m12%");
});

const NEW_SESSION = { version: "2.1.341", model: { id: "claude-opus-5-5" }, cost: { total_cost_usd: 0 } };

test("before the first prompt the meter is an estimate, and says so at every width", async () => {
  expect(await line(null, NEW_SESSION)).toMatch(
    /^━─{9} \d% ~\d\dK\/400K assumed · about 3\d\dK until compaction · claude-opus-5-5 high$/,
  );
  const { stdout } = await run(inputFor(null, NEW_SESSION), { NO_COLOR: "1", COLUMNS: "28" });
  expect(stdout).toMatch(/^~\d% · about 3\d\dK left$/);
});

test("the project's settings count before there is a transcript to name its folder", async () => {
  const lineWith = (settings: object) => {
    const project = join(homedir(), randomUUID());
    mkdirSync(join(project, ".claude"), { recursive: true });
    writeFileSync(join(project, ".claude/settings.json"), JSON.stringify(settings));
    return line(null, { ...NEW_SESSION, workspace: { project_dir: project } });
  };
  expect(await lineWith({ autoCompactWindow: 200_000 })).toMatch(
    /~\d\dK\/200K · about 1\d\dK until compaction/,
  );
  expect(await lineWith({ autoCompactEnabled: false })).toMatch(/~\d\dK\/1M · about 9\d\dK free/);
});

const chosen = async (parts: string, input: string, env: object = {}) =>
  (await run(input, { NO_COLOR: "1", ...env }, ["--parts", parts])).stdout;

test("--parts prints the named parts alone, once each, in the order given", async () => {
  const input = inputFor(answered(), usageOf(120_000));
  expect(await chosen("meter", input)).toMatch(/^━━━━━━──── 60% 120K\/200K · (about )?47K until compaction$/);
  expect(await chosen("cost, percent,bar,cost,model", input)).toBe(
    "$2.84 · 60% ━━━━━━──── · claude-opus-4-6[1m]",
  );
  expect(await chosen("limits", input)).toBe("");
});

test.each(["meter,colour", "", "constructor"])("--parts %j is refused with the names", async (parts) => {
  const stderr = expect.stringContaining("The parts are meter, limits, bar,");
  expect(await run("{}", {}, ["--parts", parts])).toMatchObject({ exitCode: 2, stdout: "", stderr });
});

test.each([
  [{ five_hour: { used_percentage: 23.5 }, seven_day: { used_percentage: 0 } }, "5h 23% · week 0%"],
  [{ seven_day: { used_percentage: 99.6, resets_at: FUTURE / 1000 } }, "week 99% resets Thu 09:00"],
  [
    { five_hour: { used_percentage: 100, resets_at: 1_600_000_000 }, seven_day: { used_percentage: 5 } },
    "week 5%",
  ],
  [
    { five_hour: { used_percentage: "9" }, seven_day: { used_percentage: 140, resets_at: 1e20 } },
    "week 100%",
  ],
  [null, ""],
])("the plan's limits %j read %j", async (rate_limits, expected) => {
  expect(await chosen("limits", JSON.stringify({ rate_limits }))).toBe(expected);
});

test("fields of the wrong type are left out, and escapes are removed", async () => {
  const input = {
    transcript_path: homedir(),
    model: { id: "opus\x1b[2J" },
    cost: "free",
    context_window: 7,
    effort: [],
  };
  expect(await run(JSON.stringify(input))).toMatchObject({ exitCode: 0, stdout: "opus", stderr: "" });
});

test.each(["", "{", "null", "[]"])("input of %j is refused in one line", async (input) => {
  const stderr = expect.stringMatching(/^brimful: statusline reads a JSON object on stdin[^\n]*$/);
  expect(await run(input)).toMatchObject({ exitCode: 1, stdout: "", stderr });
});
