import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { zstd } from "@brimful/sessions/testing";
import { ClaudeBuilder, CodexBuilder, PiBuilder, type TranscriptBuilder } from "@brimful/transcripts/testing";
import { expect, test } from "vitest";
import { createHome } from "./brimful.ts";

const { save, brimful } = createHome();
const asked = (builder: TranscriptBuilder, title: string, input: number) =>
  builder.user(title).assistant({ input, output: 5, text: "Done." });

save(
  ".claude/projects/shop/lead.jsonl",
  asked(new ClaudeBuilder({ id: "lead" }), "Plan \x1b[31mit", 50_000),
  60,
);
save(
  ".claude/projects/shop/lead/subagents/agent-scout.jsonl",
  asked(new ClaudeBuilder({ id: "lead", agentId: "scout" }), "Look around", 20_000),
);
save(
  ".codex/sessions/2026/01/15/rollout-full.jsonl",
  asked(new CodexBuilder({ id: "full" }), "Nearly there", 215_000),
  5,
);
const old = save(
  ".pi/agent/sessions/shop/old.jsonl",
  asked(new PiBuilder({ id: "old" }), "Yesterday", 190_000),
  24 * 60,
);

test("the board lists active sessions first, nearest to compaction first, with subagents below", async () => {
  const { stdout } = await brimful(["sessions"]);
  expect(stdout.split("\n")).toEqual([
    expect.stringMatching(/^Active +Full +Free +Title/),
    expect.stringMatching(/^━{5}· +83% +~\d+K +Nearly there +Codex +5 min +full +\/projects\/shop$/),
    expect.stringMatching(/^━{1,2}·+ +\d+% +~\d+K +Plan it +Claude Code +1 h +lead /),
    expect.stringMatching(/└ Look around +Claude Code +now +scout /),
    "",
    expect.stringMatching(/^Earlier /),
    expect.stringMatching(/Yesterday +Pi +24 h +old /),
  ]);
});

test("--json is an array in the same order", async () => {
  expect(JSON.parse((await brimful(["sessions", "--json"])).stdout)).toMatchObject([
    { id: "full", isActive: true, window: { tokens: 258_400 }, subagents: [] },
    {
      id: "lead",
      isActive: true,
      subagents: [{ id: "scout", parentId: "lead", reportedInputTokens: 20_000 }],
    },
    {
      id: "old",
      agent: "pi",
      cwd: "/projects/shop",
      file: old,
      title: "Yesterday",
      updatedAt: expect.stringMatching(/^\d{4}-.*Z$/),
      reportedInputTokens: 190_000,
      isActive: false,
    },
  ]);
});

test("with no sessions it says so", async () => {
  const empty = createHome();
  expect((await empty.brimful(["sessions"])).stdout).toMatch(/^No .* sessions were found\.$/);
  expect((await empty.brimful(["sessions", "--json"])).stdout).toBe("[]");
});

test.each([10, 150_000])("a compressed session that is cut after %i bytes is named", async (bytes) => {
  const text = new CodexBuilder()
    .user("Hi")
    .assistant({ input: 900, text: "word ".repeat(60_000) })
    .text();
  const { home, brimful } = createHome();
  const file = join(home, ".codex/sessions/rollout-1.jsonl.zst");
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, zstd(text).subarray(0, bytes));
  const { stdout, stderr } = await brimful(["sessions", "--json"]);
  expect(JSON.parse(stdout)).toEqual([]);
  expect(stderr).toContain(`${file} is damaged`);
});
