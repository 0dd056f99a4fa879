import { readdirSync, readFileSync } from "node:fs";
import { AGENTS } from "@brimful/transcripts";
import { expect, test } from "vitest";
import { misplacedKnowledge } from "./test/agent-knowledge.ts";

function sourceFiles(): string[] {
  const folders = ["apps", "packages"].flatMap((top) => readdirSync(top).map((name) => `${top}/${name}/src`));
  return folders
    .flatMap((folder) =>
      readdirSync(folder, { recursive: true, encoding: "utf8" }).map(
        (name) => `${folder}/${name.replaceAll("\\", "/")}`,
      ),
    )
    .filter((path) => /\.tsx?$/.test(path) && !/\.test\.tsx?$/.test(path));
}

test("what is known about an agent lies in its own folder", () => {
  const files = sourceFiles();
  const found = files.flatMap((path) =>
    misplacedKnowledge(path, readFileSync(path, "utf8"), AGENTS).map((problem) => `${path}:${problem}`),
  );
  expect(files).toContain("packages/core/src/index.ts");
  expect(found).toEqual([]);
});

const CORE = "packages/core/src/report/rows.ts";
const SERVER = "packages/agent/src/host.ts";
const NEWCOMER = { id: "pear-cli", label: "Pear CLI", tools: new Map([["peel", "read"]]) };
const problemsIn = (path: string, code: string) =>
  misplacedKnowledge(path, code, [...AGENTS, NEWCOMER]).join();

test.each([
  [CORE, 'const stays = agent.id === "claude-code";', "mentions claude-code"],
  [CORE, "const REMEDIES = { codex: 1 };", "mentions codex"],
  [CORE, "// Only Pi does this.", "mentions Pi"],
  [CORE, 'const SHELLS = ["Bash"];', "names the tool Bash"],
  [CORE, "const PATCH = /^apply_patch /;", "mentions apply_patch"],
  [CORE, 'const isRead = name === "peel";', "names the tool peel"],
  ["packages/protocol/src/report.ts", 'type Name = "pear-cli";', "mentions pear-cli"],
  ["apps/desktop/src/renderer/app.tsx", "const hint = <p>Start Pear CLI.</p>;", "mentions Pear CLI"],
  [SERVER, 'if (state.agent.id === "pi") run();', "singles out pi"],
  [SERVER, 'switch (agent.label) { case "Codex": }', "singles out Codex"],
  [SERVER, "const PRESETS = { codex: {} };", "singles out codex"],
  ["packages/transcripts/src/agents/pi/agent.ts", 'const other = "codex";', "singles out codex"],
])("%s may not hold: %s", (path, code, problem) => {
  expect(problemsIn(path, code)).toContain(problem);
});

test.each([
  'item.group === "Commands"',
  '"Skill list" !== label',
  "item?.label === TITLE",
  'label.toLowerCase().startsWith("note")',
  '/resource/.test(group ?? "")',
  "SCRIPTS.has(item.group)",
  '["Hooks"].includes(group)',
  'switch (group) { case "Hooks": }',
])("core may not branch on a label: %s", (code) => {
  expect(problemsIn(CORE, code)).toContain("compares a label or group with text");
});

test.each([
  [CORE, 'item.kind === "read" && item.group !== undefined && item.label === other.label'],
  [CORE, 'CATEGORIES[category].group === "conversation"'],
  ["packages/core/src/estimate/families.ts", "const GPT = /gpt-|codex/;"],
  ["packages/transcripts/src/agents/codex/agent.ts", 'const agent = { id: "codex", tool: "exec" };'],
  ["apps/pi/src/context.ts", 'const id = "pi";'],
  [SERVER, "const setUp = (pi) => ({ pi });"],
])("%s may hold: %s", (path, code) => {
  expect(problemsIn(path, code)).toBe("");
});
