import { writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { PiBuilder } from "@brimful/transcripts/testing";
import { execaNode } from "execa";
import { beforeAll, expect, test } from "vitest";
import { BRIMFUL } from "../built.ts";

const file = join(homedir(), "session.jsonl");
const context = (...words: string[]) =>
  execaNode(BRIMFUL, ["context", ...words], {
    env: { HOME: homedir() },
    extendEnv: false,
    reject: false,
  });

beforeAll(() => {
  const rules = `<project_instructions path="${homedir()}/my shop/AGENTS.md">\nThe \x1b[31mpassword is swordfish.\n</project_instructions>`;
  const session = new PiBuilder()
    .message({
      role: "system",
      sections: { preamble: "You tend an orchard.", project_context: rules },
      toolsAdded: [{ name: "mcp__trees__lookup", description: "Finds a tree.", parameters: {} }],
    })
    .user("Count the pears")
    .assistant({ input: 120, output: 4, text: "Twelve." });
  writeFileSync(file, session.text());
});

test.each([
  [[], /Pi · claude-sonnet-4-6 · 1 request · estimated[\s\S]*Compaction reserve/],
  [["ALL"], /1\. User +Count the pears/],
  [["prompt"], /System prompt · 20 characters · ~\d+ tokens · 1 line[\s\S]*"brimful context prompt full"/],
  [["prompt", "full"], /\n\nYou tend an orchard\.$/],
  [["memory"], /~\/my shop\/AGENTS\.md +\d+ characters/],
  [["memory", "my", "shop"], /The password is swordfish\./],
  [["memory", "mill"], /contains "mill"[\s\S]*AGENTS\.md/],
  [["tools"], /lookup +MCP +trees/],
])("brimful context %j answers on stdout", async (words, expected) => {
  expect(await context(...words, "--session", file)).toMatchObject({
    exitCode: 0,
    stderr: "",
    stdout: expect.stringMatching(expected),
  });
});

test("json and --json print the one shareable report, whatever the subcommand", async () => {
  const { stdout } = await context("json", "--session", file);
  expect(JSON.parse(stdout)).toMatchObject({ schema: 1, reportedInputTokens: 120 });
  expect(stdout).not.toMatch(/swordfish|pears/);
  expect((await context("memory", "shop", "--json", "--session", file)).stdout).toBe(stdout);
});

test("help needs no session, and warns of secrets", async () => {
  const { stdout, exitCode } = await context("help");
  expect(stdout).toMatch(/brimful context memory TEXT[\s\S]*secrets/);
  expect(exitCode).toBe(0);
});

test("an unknown subcommand prints help on stderr, with status 2", async () => {
  const stderr = expect.stringMatching(/^Unknown subcommand "nope"\.[\s\S]*brimful context tools/);
  expect(await context("nope", "--json")).toMatchObject({ exitCode: 2, stdout: "", stderr });
});
