import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Diff, ToolCallUpdate } from "@agentclientprotocol/sdk";
import { temporaryFolder } from "@brimful/sessions/testing";
import { beforeEach, describe, expect, it } from "vitest";
import { LiveRows } from "../conversation/live-rows.ts";
import { proposalReaderOf } from "../relay/known-agents.ts";
import { describeRequest } from "./permission-request.ts";

let folder = "";
beforeEach(() => {
  folder = temporaryFolder();
});

const write = (name: string, content: string | Buffer) => writeFileSync(join(folder, name), content);
const diff = (path: string, oldText: string | null, newText: string, kind?: string) =>
  ({ type: "diff", path, oldText, newText, _meta: { kind } }) satisfies Diff & { type: "diff" };

const READERS = new Map([
  ["claude-agent-acp", await proposalReaderOf("claude-agent-acp")],
  ["codex-acp", await proposalReaderOf("codex-acp")],
]);

/** The call is streamed, and the request gives only its id. */
function shownFor(adapter: string, call: Partial<ToolCallUpdate>, name = "Yes") {
  const live = new LiveRows(() => {});
  live.proposalOf = READERS.get(adapter) ?? live.proposalOf;
  live.read({ sessionUpdate: "tool_call", toolCallId: "1", title: "Call" });
  live.read({ sessionUpdate: "tool_call_update", toolCallId: "1", ...call });
  const options = [{ optionId: "1", name, kind: "allow_always" as const }];
  return describeRequest({ sessionId: "", toolCall: { toolCallId: "1" }, options }, live, folder, String);
}

describe("a whole file from any agent", () => {
  const written = (path: string, text = "new\n") =>
    shownFor("other", { content: [diff(path, null, text)] }).body.diffs[0];

  it("creates a file that is not there, and overwrites one that is", () => {
    write("old", "a\nb\n");
    expect(written("fresh")).toMatchObject({ action: "create", lines: ["+new"] });
    expect(written("old")).toMatchObject({ action: "overwrite", removed: 2, lines: ["-a", "-b", "+new"] });
  });

  it("is shown past the limits of an entry", () => {
    const long = "x".repeat(9000);
    expect(written("fresh", `${"a\n".repeat(900)}${long}`)?.lines[900]).toBe(`+${long}`);
  });

  it("says why it cannot show what is overwritten", () => {
    write("binary", Buffer.from([1, 0, 255]));
    write("large", "x".repeat(3_000_000));
    mkdirSync(join(folder, "folder"));
    expect(["binary", "large", "folder"].map((path) => written(path))).toMatchObject(
      [/not UTF-8/, /too large/, /a folder/].map((why) => ({
        action: "overwrite",
        warning: expect.stringMatching(why),
      })),
    );
  });

  it.skipIf(process.platform === "win32")("waits for no pipe, and goes round no loop of links", () => {
    execFileSync("mkfifo", [join(folder, "pipe")]);
    symlinkSync("loop", join(folder, "loop"));
    expect(written("pipe")?.warning).toContain("a pipe");
    expect(written("loop")?.warning).toContain("cannot be read");
  });

  it.skipIf(process.platform === "win32")(
    "names the file that a link leads to, even one not there yet",
    () => {
      mkdirSync(join(folder, "keys"));
      write("keys/old", "a\n");
      symlinkSync("keys", join(folder, "docs"));
      symlinkSync("keys/fresh", join(folder, "note"));
      expect(written("docs/old")).toMatchObject({ action: "overwrite", realPath: join(folder, "keys/old") });
      expect(written("note")).toMatchObject({ action: "create", realPath: join(folder, "keys/fresh") });
      expect(written("keys/old")?.realPath).toBeUndefined();
    },
  );
});

describe("Claude Code", () => {
  const replaced = (old_string: string, new_string: string) =>
    shownFor("claude-agent-acp", {
      name: "Edit",
      rawInput: { file_path: "a", old_string, new_string, replace_all: true },
      content: [diff("a", old_string, new_string)],
    }).body.diffs[0];

  it("shows every change that replace_all makes", () => {
    write("a", "pear\r\nfig\r\ntwo pears\r\n");
    expect(replaced("pear", "$&")?.lines).toEqual(["-pear", "+$&", " fig", "-two pears", "+two $&s"]);
    expect(replaced("fig", "")?.lines).toEqual([" pear", "-fig", " two pears"]);
  });

  it("says that a change is repeated where it cannot find the places", () => {
    expect(replaced("pear", "plum")).toMatchObject({
      lines: ["-pear", "+plum"],
      warning: expect.stringContaining("wherever"),
    });
  });

  it("shows the notebook cell that is replaced or deleted", () => {
    write("n", JSON.stringify({ cells: [{ id: "a1", source: ["x = 1\n", "y = 2\n"] }] }));
    const linesOf = (input: object) =>
      shownFor("claude-agent-acp", { name: "NotebookEdit", rawInput: { notebook_path: "n", ...input } }).body
        .diffs[0]?.lines;
    expect(linesOf({ cell_id: "a1", new_source: "x = 1\n" })).toEqual([" x = 1", "-y = 2"]);
    expect(linesOf({ cell_id: "cell-0", edit_mode: "delete", new_source: "z" })).toEqual([
      "-x = 1",
      "-y = 2",
    ]);
  });
});

describe("Codex", () => {
  const patched = (paths: string[], ...content: ReturnType<typeof diff>[]) =>
    shownFor("codex-acp", { kind: "edit", locations: paths.map((path) => ({ path })), content }).body.diffs;

  it("labels a move and a deletion, and gives a file's hunks as one diff", () => {
    const hunks = [diff("b", "1\n", "2\n", "update"), diff("b", "8\n", "9\n", "update")];
    expect(patched(["a", "b", "c"], ...hunks, diff("c", "x\n", "", "delete"))).toMatchObject([
      { action: "move", from: "a", path: "b", lines: ["-1", "+2", "@", "-8", "+9"] },
      { action: "delete", path: "c", lines: ["-x"] },
    ]);
  });

  it("shows the file that a move replaces", () => {
    write("b", "precious\n");
    expect(patched(["a", "b"], diff("b", "", "", "update"))).toMatchObject([
      { action: "move", from: "a", path: "b" },
      { action: "overwrite", path: "b", lines: ["-precious"] },
    ]);
  });

  it("lists a file whose diff was left out, and does not take it for a move", () => {
    write("a", "x".repeat(1_500_000));
    write("b", "1\n");
    expect(patched(["a", "b"], diff("b", "1\n", "2\n", "update"))).toMatchObject([
      { action: "unstated", path: "a", warning: expect.stringContaining("delete") },
      { action: "edit", path: "b" },
    ]);
  });
});

it.each(["claude-agent-acp", "codex-acp"])("%s's plan is given as a plan, and once", (agent) => {
  const plan = "# Steps\n\n- Pick";
  const content = [{ type: "content" as const, content: { type: "text" as const, text: plan } }];
  const shown = shownFor(agent, { name: "ExitPlanMode", kind: "switch_mode", rawInput: { plan }, content });
  expect(shown).toMatchObject({ plan: { text: plan }, body: { output: null } });
});

it("lists the paths that nothing else names", () => {
  const locations = [{ path: "list" }, { path: "/etc/hosts" }];
  expect(shownFor("other", { title: "xargs touch < list", locations }).paths).toEqual(["/etc/hosts"]);
});

it("gives an option's name in full", () => {
  const name = `Always allow commands that start with ${"very ".repeat(60)}long`;
  expect(shownFor("other", {}, name).options[0]?.name).toBe(name);
});

it.each([
  ["dangerouslyDisableSandbox", true],
  ["network", "open"],
])("no description can hide the argument %s", (name, value) => {
  const description = String(value);
  const { input } = shownFor("claude-agent-acp", {
    title: "ls",
    rawInput: { command: "ls", [name]: value, description },
    content: [{ type: "content", content: { type: "text", text: description } }],
  }).body;
  expect(input?.text).toBe(`${name}: ${value}\ndescription: ${value}`);
});
