import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@brimful/sessions/testing";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { button, converse, permission, startSession } from "../browser/driven-parts.ts";
import { type Start, test } from "../browser/fixture.ts";
import { conversation, runCommand, textOf } from "../browser/page-parts.ts";
import type { ToolCall } from "../model-server/reply.ts";
import { setUpClaude } from "./claude.ts";
import { setUpCodex } from "./codex.ts";
import { installedScript } from "./installs.ts";
import type { Launch } from "./launch.ts";
import { setUpPi } from "./pi.ts";
import type { Sandbox } from "./sandbox.ts";
import { createStage } from "./stage.ts";

const FILES = {
  "stock.txt": Array.from({ length: 120 }, (_, index) => `crate ${index}\n`).join(""),
  "fruit.txt": "pear\nfig\npear\npear\n",
  "old.txt": "stale\n",
};

type Adapter = Parameters<typeof installedScript>[0];

async function drive(
  start: Start,
  name: string,
  adapter: Adapter,
  setUp: (sandbox: Sandbox, url: string) => Launch,
) {
  const { sandbox, server } = await createStage();
  const { env } = setUp(sandbox, server.url);
  writeFiles(sandbox.project, FILES);
  symlinkSync(installedScript(adapter), join(sandbox.bin, adapter));
  const { page } = await start({ cwd: sandbox.project, env });
  await startSession(page, name);
  const call = (...calls: ToolCall[]) => server.script(...calls.map((each) => ({ toolCalls: [each] })));
  return { page, server, call, path: (file: string) => join(sandbox.project, file) };
}

async function answer(page: Page, name: RegExp): Promise<void> {
  const option = await permission(page).getByRole("button", { name }).last().elementHandle();
  await option?.click();
  await option?.waitForElementState("hidden");
}

/** The same must be said while the agent runs, and by its transcript alone. */
async function expectLiveAndReopened(page: Page, entries: RegExp): Promise<void> {
  await button(page, "Send").waitFor();
  await textOf(conversation(page)).toMatch(entries);
  await button(page, "Close").click();
  await button(page, "Continue here").waitFor();
  await page.reload();
  await textOf(conversation(page)).toMatch(entries);
}

test("Claude Code's requests show their true effect, and its rejections are marked", async ({ start }) => {
  const { page, server, call, path } = await drive(start, "Claude Code", "claude-agent-acp", setUpClaude);
  const [stock, fruit] = [{ file_path: path("stock.txt") }, { file_path: path("fruit.txt") }];
  call(
    { name: "Read", input: stock },
    { name: "Write", input: { ...stock, content: "empty\n" } },
    { name: "Read", input: fruit },
    { name: "Edit", input: { ...fruit, old_string: "pear", new_string: "plum", replace_all: true } },
  );
  server.script({ text: "It is done." });
  await runCommand(page, "Tidy up.");
  await textOf(permission(page)).toContain("Overwrite stock.txt +1 −120 - crate 0");
  await answer(page, /^No/);
  await textOf(permission(page)).toContain("fruit.txt +3 −3");
  await answer(page, /^Yes$/);
  await textOf(conversation(page)).toContain("It is done.");
  await expectLiveAndReopened(page, /Write stock\.txt rejected .*Edit fruit\.txt (?!rejected)/);
  expect(readFileSync(path("stock.txt"), "utf8")).toBe(FILES["stock.txt"]);
});

test("Claude Code's plan is shown as Markdown", async ({ start }) => {
  const { page, server, call } = await drive(start, "Claude Code", "claude-agent-acp", setUpClaude);
  await page.getByRole("combobox", { name: "Mode", exact: true }).selectOption("plan");
  server.script({ text: "I will plan." });
  await converse(page, "Plan the harvest.", "I will plan.");
  const request = JSON.stringify(server.mainRequests().at(-1)?.body);
  const file_path = /\/[\w/.-]+\/plans\/[\w-]+\.md/.exec(request)?.[0];
  const content = "# Harvest\n\n1. Pick the **pears**\n2. Run `press --all`\n";
  call({ name: "Write", input: { file_path, content } }, { name: "ExitPlanMode", input: {} });
  await runCommand(page, "Go on.");
  await textOf(permission(page).getByRole("listitem").first()).toBe("Pick the pears");
  await answer(page, /^No/);
  await expectLiveAndReopened(page, /ExitPlanMode .*rejected/);
});

test("Codex's patch shows each file's fate, and its rejections are marked", async ({ start }) => {
  const { page, call, path } = await drive(start, "Codex", "codex-acp", setUpCodex);
  const script = (tool: string, input: unknown) => ({
    name: "exec",
    code: `text(await tools.${tool}(${JSON.stringify(input)}))`,
  });
  call(
    script("exec_command", {
      cmd: "touch made",
      sandbox_permissions: "require_escalated",
      justification: "May I?",
    }),
  );
  await runCommand(page, "Make it.");
  await answer(page, /^No/);
  await button(page, "Send").waitFor();

  const patch = [
    "*** Begin Patch",
    "*** Add File: stock.txt\n+empty",
    "*** Update File: fruit.txt\n*** Move to: sorted.txt\n@@\n-fig\n+plum",
    "*** Delete File: old.txt",
    "*** End Patch",
  ];
  call(script("apply_patch", patch.join("\n")));
  await runCommand(page, "Tidy up.");
  await textOf(permission(page).getByRole("list", { name: "Files" })).toBe(
    "Move fruit.txt → sorted.txt +1 −1 Delete old.txt −1 Overwrite stock.txt +1 −120",
  );
  await answer(page, /^No/);
  await expectLiveAndReopened(
    page,
    /Make it\. \S+ exec touch made rejected (?!.*touch made).*exec stock\.txt rejected/,
  );
  expect([existsSync(path("made")), existsSync(path("old.txt"))]).toEqual([false, true]);
});

test("a call that a Pi extension asks about is marked when it is rejected", async ({ start }) => {
  const gate = `export default (pi) => pi.on("tool_call", async ({ input }, { ui }) =>
    (await ui.confirm("Run this?", input.command)) ? undefined : { block: true, reason: "Blocked by user" });`;
  const { page, server, call } = await drive(start, "Pi", "pi-acp", (sandbox, url) => {
    writeFiles(sandbox.home, { "gate.ts": gate });
    return setUpPi(sandbox, url, { mode: "acp", extensions: [join(sandbox.home, "gate.ts")] });
  });
  call({ name: "bash", input: { command: "touch made" } });
  server.script({ text: "I will not." });
  await runCommand(page, "Make it.");
  await answer(page, /^No/);
  await textOf(conversation(page)).toContain("I will not.");
  await expectLiveAndReopened(page, /bash touch made rejected/);
});
