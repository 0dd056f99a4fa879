import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { describe, expect } from "vitest";
import {
  button,
  choose,
  chosenIn,
  closeAndContinue,
  converse,
  modelMenu,
  modeMenu,
  permission,
} from "../browser/driven-parts.ts";
import { test } from "../browser/fixture.ts";
import { conversation, runCommand, textOf } from "../browser/page-parts.ts";
import { startAcpClient } from "./acp-client.ts";
import { CLAUDE, CODEX, PI, startNew } from "./in-app.ts";

const WITH_MODES = [
  {
    ...CLAUDE,
    stock: "auto",
    strict: "default",
    between: "acceptEdits",
    model: "sonnet",
    write: (file: string) => ({ name: "Write", input: { file_path: file, content: "12 crates\n" } }),
  },
  {
    ...CODEX,
    stock: "agent",
    strict: "read-only",
    between: "workspace-write",
    model: "gpt-6.2-sol",
    write(file: string) {
      const patch = `*** Begin Patch\n*** Add File: ${file}\n+12 crates\n*** End Patch`;
      return { name: "exec", code: `text(await tools.apply_patch(${JSON.stringify(patch)}))` };
    },
  },
];

async function move(page: Page, argument: string, reply: string): Promise<void> {
  await runCommand(page, `/cd ${argument}`);
  await textOf(page.getByRole("main")).toContain(reply);
}

async function expectMenus(page: Page, mode: string, model: string): Promise<void> {
  await chosenIn(modeMenu(page)).toBe(mode);
  await chosenIn(modelMenu(page)).toBe(model);
}

describe.each(WITH_MODES)("$name with stock settings", (agent) => {
  test("the mode and model last chosen outlast Close and a restart of the app", async ({ start }) => {
    const first = await startNew(agent, start);
    const { server, sandbox } = first;
    await chosenIn(modeMenu(first.page)).toBe(agent.stock);
    server.script({ text: "They are ripe." });
    await converse(first.page, "How are the pears?", "They are ripe.");
    await choose(modelMenu(first.page), agent.model);
    await choose(modeMenu(first.page), agent.between);
    await closeAndContinue(first.page);
    await expectMenus(first.page, agent.between, agent.model);
    await choose(modeMenu(first.page), agent.strict);
    await first.close();

    const { page } = await first.open(start);
    await button(page, "Continue here").click();
    await expectMenus(page, agent.strict, agent.model);
    const file = join(sandbox.project, "order.txt");
    server.script({ toolCalls: [agent.write(file)] });
    await runCommand(page, "Write the order.");
    await textOf(permission(page)).toContain("12 crates");
    expect(existsSync(file)).toBe(false);
    expect(server.mainRequests().at(-1)?.body.model).toContain(agent.model);
    expect(await conversation(page).innerText()).not.toContain("strictest");
  });

  test("every /cd carries them, and a fork belongs to its new folder", async ({ start }) => {
    const { page, server, sandbox, lastRequest } = await startNew(agent, start);
    for (const name of ["cellar", "press"]) mkdirSync(join(sandbox.home, name));
    server.script({ text: "They are ripe." }, { text: "Press them." });
    await converse(page, "How are the pears?", "They are ripe.");
    await choose(modelMenu(page), agent.model);
    await choose(modeMenu(page), agent.between);

    await move(page, "~/press --fork", "Copied this session to ~/press");
    await expectMenus(page, agent.between, agent.model);
    await closeAndContinue(page);
    await expectMenus(page, agent.between, agent.model);
    await runCommand(page, "/pwd");
    await textOf(page.getByRole("main")).toMatch(/Folder: \S+press Session/);
    await converse(page, "What now?", "Press them.");
    expect(lastRequest()).toContain(join(sandbox.home, "press"));

    await choose(modeMenu(page), agent.strict);
    await move(page, "~/cellar --new", "Started a session in ~/cellar");
    await expectMenus(page, agent.strict, agent.model);
    await move(page, sandbox.project, "Resumed the newest session in");
    await expectMenus(page, agent.strict, agent.model);
    await textOf(conversation(page)).toMatch(/They are ripe\. ~?\d+$/);
  });

  test("a session that has gone on elsewhere starts in the strictest mode, and says so", async ({
    start,
  }) => {
    const { page, server, sandbox, launch } = await startNew(agent, start);
    server.script({ text: "They are ripe." }, { text: "Not yet." });
    await converse(page, "How are the pears?", "They are ripe.");
    await runCommand(page, "/pwd");
    await textOf(page.getByRole("main")).toContain(".jsonl");
    const [sessionId = ""] = /[\da-f-]{36}(?=\.jsonl)/.exec(await page.getByRole("main").innerText()) ?? [];
    await button(page, "Close").click();
    await button(page, "Continue here").waitFor();

    const elsewhere = await startAcpClient(launch);
    await elsewhere.request("session/resume", { sessionId, cwd: sandbox.project, mcpServers: [] });
    await elsewhere.prompt(sessionId, "And the plums?");
    await elsewhere.close();
    await button(page, "Continue here").click();
    await button(page, "Continue anyway").click();
    await chosenIn(modeMenu(page)).toBe(agent.strict);
    await textOf(conversation(page)).toMatch(/Not yet\. .*cannot know which mode .* starts in its strictest/);
  });
});

test("Pi, which has no modes, takes its model along", async ({ start }) => {
  const { page, server, sandbox } = await startNew(PI, start);
  mkdirSync(join(sandbox.home, "cellar"));
  await choose(modelMenu(page), "mock-openai/gpt-5.5");
  await move(page, "~/cellar", "Started a session in ~/cellar");
  server.script({ text: "It is cold." });
  await converse(page, "How is the cellar?", "It is cold.");
  expect(server.mainRequests().at(-1)?.body.model).toBe("gpt-5.5");
});
