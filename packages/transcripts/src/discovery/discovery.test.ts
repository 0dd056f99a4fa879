import { appendFileSync, mkdirSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { followFile } from "../file/follow.ts";
import { ClaudeBuilder, CodexBuilder, PiBuilder } from "../testing/index.ts";
import { temporaryFolder } from "../testing/temporary-folder.ts";
import { findFiles, newestSession, sessionsWithId } from "./find.ts";
import { watchTranscripts } from "./watch.ts";

const system = vi.hoisted(() => ({ hasWatchers: true }));
vi.mock("node:fs", async (original) => {
  const fs = await original();
  const exhausted = () => {
    throw Object.assign(new Error("System limit for number of file watchers reached"), { code: "ENOSPC" });
  };
  return { ...fs, watch: (...args) => (system.hasWatchers ? fs.watch(...args) : exhausted()) };
});

const PATIENCE = { timeout: 15_000 };
const said = (builder) => builder.user("Hello").text();

/** The files are given oldest first. */
function homeWith(files) {
  const HOME = temporaryFolder(files);
  for (const [age, name] of Object.keys(files).entries()) utimesSync(join(HOME, name), age + 1, age + 1);
  return { HOME };
}

test("the newest session of a folder is never a subagent's, an empty one or another folder's", () => {
  const files = findFiles(
    homeWith({
      ".pi/agent/sessions/--shop--/old.jsonl": said(new PiBuilder({ cwd: "/shop" })),
      ".codex/sessions/2026/01/15/wanted.jsonl": said(new CodexBuilder({ cwd: "/shop/" })),
      ".claude/projects/-docs/elsewhere.jsonl": said(new ClaudeBuilder({ cwd: "/docs" })),
      ".claude/projects/-shop/s/subagents/agent-1.jsonl": said(
        new ClaudeBuilder({ cwd: "/shop", agentId: "1" }),
      ),
      ".codex/sessions/2026/01/15/child.jsonl": said(
        new CodexBuilder({ cwd: "/shop", meta: { source: { subagent: "review" } } }),
      ),
      ".claude/projects/-shop/empty.jsonl": "",
    }),
  );
  expect(basename(newestSession(files, "/shop"))).toBe("wanted.jsonl");
  expect(basename(newestSession(files))).toBe("elsewhere.jsonl");
  expect(newestSession(files, "/none")).toBeUndefined();
});

test("the agents' variables move their folders, and a link loop ends", () => {
  const { HOME } = homeWith({
    "c/projects/p/a.jsonl": "",
    "x/sessions/b.jsonl": "",
    "p/sessions/s/c.jsonl": "",
    ".claude/projects/p/no.jsonl": "",
  });
  symlinkSync(join(HOME, "c/projects"), join(HOME, "c/projects/p/loop"));
  const env = {
    HOME,
    CLAUDE_CONFIG_DIR: join(HOME, "c"),
    CODEX_HOME: join(HOME, "x"),
    PI_CODING_AGENT_DIR: "~/p",
  };
  expect(findFiles(env).map(({ path }) => basename(path))).toEqual(["c.jsonl", "b.jsonl", "a.jsonl"]);
});

test("a session is found by its id or the start of it, and not by a subagent that shares it", () => {
  const files = findFiles(
    homeWith({
      ".claude/projects/p/abc-1.jsonl": said(new ClaudeBuilder({ id: "abc-1" })),
      ".claude/projects/p/renamed.jsonl": said(new ClaudeBuilder({ id: "xyz-1" })),
      ".claude/projects/p/abc-2.jsonl": said(new ClaudeBuilder({ id: "abc-2" })),
      ".claude/projects/p/xyz-1/subagents/agent-9.jsonl": said(
        new ClaudeBuilder({ id: "xyz-1", agentId: "9" }),
      ),
    }),
  );
  const found = (id) => sessionsWithId(files, id).map((path) => basename(path));
  expect([found("abc-1"), found("xyz"), found("abc"), found("no")]).toEqual([
    ["abc-1.jsonl"],
    ["renamed.jsonl"],
    ["abc-2.jsonl", "abc-1.jsonl"],
    [],
  ]);
});

test.each([true, false])(
  "a session is seen to appear, grow and go (file watchers available: %s)",
  async (hasWatchers) => {
    system.hasWatchers = hasWatchers;
    const HOME = temporaryFolder();
    const path = join(HOME, ".codex/sessions/2026/01/15/a.jsonl");
    const times = [];
    const refresh = vi.fn(async () => {});
    onTestFinished(watchTranscripts({ HOME }, (changed, time) => changed === path && times.push(time)));
    onTestFinished(followFile(path, refresh));
    const changes = [
      () => {
        mkdirSync(join(path, ".."), { recursive: true });
        writeFileSync(path, "{}\n");
      },
      () => appendFileSync(path, "{}\n"),
      () => rmSync(join(HOME, ".codex"), { recursive: true }),
    ];
    for (const [index, change] of changes.entries()) {
      change();
      await expect
        .poll(() => [times.length, refresh.mock.calls.length], PATIENCE)
        .toEqual([index + 1, index + 2]);
    }
    expect(times).toEqual([expect.any(Number), expect.any(Number), null]);
  },
);

test("a resumed session that begins with its parent's lines goes by its own id", () => {
  const parent = new ClaudeBuilder({ id: "parent" }).user("Hello");
  const resumed = new ClaudeBuilder({ id: "resumed" });
  resumed.leaf = parent.leaf;
  const files = findFiles(
    homeWith({
      ".claude/projects/p/parent.jsonl": parent.text(),
      ".claude/projects/p/resumed.jsonl": parent.text() + said(resumed),
    }),
  );
  expect(sessionsWithId(files, "resumed").map((path) => basename(path))).toEqual(["resumed.jsonl"]);
});
