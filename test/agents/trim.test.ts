import { readFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@brimful/sessions/testing";
import { expect, test } from "vitest";
import type { ToolCall } from "../model-server/reply.ts";
import { setUpClaude } from "./claude.ts";
import { setUpCodex } from "./codex.ts";
import { type Launch, transcriptFiles } from "./launch.ts";
import { setUpPi } from "./pi.ts";
import { prose } from "./prose.ts";
import type { Sandbox } from "./sandbox.ts";
import { createStage } from "./stage.ts";
import { brimful, linkPrograms, runOnce, sentText, trim } from "./trimming.ts";

interface Case {
  name: string;
  program: string;
  setUp(sandbox: Sandbox, url: string): Launch;
  read(path: string): ToolCall;
  write(path: string, content: string): ToolCall;
}

const patchOf = (path: string, content: string) =>
  `*** Begin Patch\n*** Add File: ${path}\n${content.replace(/^/gm, "+")}\n*** End Patch`;

const pi = (model: "claude-sonnet-4-6" | "gpt-5.5"): Case => ({
  name: `Pi with ${model}`,
  program: "pi",
  setUp: (sandbox, url) => setUpPi(sandbox, url, { model }),
  read: (path) => ({ name: "read", input: { path } }),
  write: (path, content) => ({ name: "write", input: { path, content } }),
});

const CASES: Case[] = [
  {
    name: "Claude Code",
    program: "claude",
    setUp: setUpClaude,
    read: (file_path) => ({ name: "Read", input: { file_path } }),
    write: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
  },
  {
    name: "Codex",
    program: "codex",
    setUp: setUpCodex,
    read: (path) => ({ name: "exec", code: `text(await tools.exec_command({ cmd: "cat ${path}" }))` }),
    write: (path, content) => ({
      name: "exec",
      code: `text(await tools.apply_patch(${JSON.stringify(patchOf(path, content))}))`,
    }),
  },
  pi("claude-sonnet-4-6"),
  pi("gpt-5.5"),
];

const TREES = ["apple", "pear", "plum", "quince"];
const markOf = (name: string) => `The mark of ${name} is here.`;
const textOf = (name: string) => `${markOf(name)}\n${prose(name, 200)}`;

test.each(CASES)(
  "$name resumes a trimmed copy of its own session",
  async ({ program, setUp, read, write }) => {
    const { sandbox, server } = await createStage();
    const refusals = server.enforceRules();
    const launch = setUp(sandbox, server.url);
    linkPrograms(sandbox);
    const path = (name: string) => join(sandbox.project, `${name}.txt`);
    writeFiles(sandbox.project, Object.fromEntries(TREES.map((tree) => [`${tree}.txt`, textOf(tree)])));
    const said = ["Survey the trees.", "I start with two.", "Now the report.", "The survey is done."];
    server.script(
      { thinking: "First thought.", text: said[1], toolCalls: [read(path("apple")), read(path("pear"))] },
      {
        thinking: "Second thought.",
        text: said[2],
        toolCalls: [write(path("report"), textOf("report")), read(path("plum"))],
      },
      { thinking: "Third thought.", toolCalls: [write(path("index"), textOf("index"))] },
      { thinking: "Fourth thought.", toolCalls: [read(path("quince"))] },
      { thinking: "Last thought.", text: said[3] },
    );
    await runOnce(launch, [program], said[0]);
    const [original = ""] = transcriptFiles(launch);
    const bytes = readFileSync(original);
    const gone = [
      ..."apple pear plum report index".split(" ").map(markOf),
      "First thought.",
      "Last thought.",
    ];
    const whole = sentText(server.mainRequests().at(-1));
    expect(gone.filter((text) => !whole.includes(text))).toEqual(["Last thought."]);

    const copy = await trim(launch, "--keep", "1");
    const usedTokens = async () =>
      JSON.parse(await brimful(launch, "context", "--json", "--session", copy.sessionId)).usedTokens;
    expect(await usedTokens()).toBe(copy.afterTokens);
    server.script({ toolCalls: [read(path("apple"))] }, { text: "Still here." });
    await runOnce(launch, copy.resume, "Go on.");

    expect(refusals).toEqual([]);
    const [resumed, next] = server.mainRequests().slice(5);
    const sent = sentText(resumed);
    expect([...said, markOf("quince")].filter((text) => !sent.includes(text))).toEqual([]);
    expect(gone.filter((text) => sent.includes(text))).toEqual([]);
    expect(Math.abs((resumed?.usage.inputTokens ?? 0) / copy.afterTokens - 1)).toBeLessThan(0.05);
    expect(sentText(next), "a file whose text was removed can be read again").toContain(markOf("apple"));
    expect(await usedTokens()).toBeCloseTo(next?.usage.inputTokens ?? 0, -2);
    expect(readFileSync(copy.file, "utf8")).toContain("Still here.");
    expect(readFileSync(original).equals(bytes)).toBe(true);

    const stubs = [...sent.matchAll(/brimful (show \S+ \S+)/g)];
    const shown = await Promise.all(stubs.map(([, command = ""]) => brimful(launch, ...command.split(" "))));
    expect(gone.slice(0, 5).filter((text) => !shown.join().includes(text))).toEqual([]);
  },
);
