import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { describe, expect } from "vitest";
import {
  button,
  choose,
  converse,
  draftOf,
  modeMenu,
  permission,
  sessionRows,
  startSession,
} from "../browser/driven-parts.ts";
import { test } from "../browser/fixture.ts";
import {
  composer,
  conversation,
  eventually,
  meter,
  popover,
  row,
  runCommand,
  textOf,
} from "../browser/page-parts.ts";
import { startAcpClient } from "./acp-client.ts";
import { adapterPid, CLAUDE, CODEX, install, PI, startNew } from "./in-app.ts";

const listed = (page: Page) => eventually(() => sessionRows(page).filter({ hasNotText: "sample" }).count());

describe.each([CLAUDE, CODEX, PI])("$name", (agent) => {
  test("a prompt changes the popover, and each entry is shown once with its cost", async ({ start }) => {
    const { page, server, sandbox } = await startNew(agent, start);
    server.script({ text: "They are ripe." });
    await converse(page, "How are the pears?", "They are ripe.");
    const toolCalls = [agent.read(sandbox.project)];
    server.script(
      { thinking: "The log will say.", text: "Let me look.", toolCalls },
      { text: "A good year." },
    );
    const total = (index: number) => {
      const { inputTokens = 0, outputTokens = 0 } = server.mainRequests()[index]?.usage ?? {};
      return (inputTokens + outputTokens).toLocaleString("en-US");
    };
    await meter(page).click();
    await textOf(popover(page)).toContain(total(0));
    await textOf(row(page, "Rules")).toMatch(/\d/);
    await page.keyboard.press("Escape");

    await runCommand(page, "And the harvest?");
    await meter(page).click();
    await eventually(() => server.mainRequests().length).toBe(3);
    await textOf(popover(page)).toContain(total(2));
    await textOf(conversation(page)).toMatch(
      /And the harvest\? \S+ .*The log will say\. \S+ Let me look\. \S+ \w+ .*harvest\.txt.* ~?\d\.\dK .*A good year\. ~?\d+$/,
    );
    const text = await conversation(page).innerText();
    for (const once of [
      "And the harvest?",
      "The log will say.",
      "Let me look.",
      "harvest.txt",
      "A good year.",
    ])
      expect(text.split(once), once).toHaveLength(2);
    await listed(page).toBe(1);
  });

  test("a session that was left on disk is continued with its history", async ({ start }) => {
    const { server, launch, open, lastRequest } = await install(agent);
    server.script({ text: "They are ripe." }, { text: "Not yet." });
    const elsewhere = await startAcpClient(launch);
    await elsewhere.prompt(await elsewhere.newSession(), "How are the pears?");
    await elsewhere.close();

    const { page } = await open(start);
    await button(page, "Continue here").click();
    await button(page, "Continue anyway").click();
    await button(page, "Close").waitFor();
    await converse(page, "And the plums?", "Not yet.");
    await textOf(conversation(page)).toMatch(/They are ripe\. .*And the plums\? .*Not yet\. ~?\d+$/);
    expect((await conversation(page).innerText()).split("They are ripe.")).toHaveLength(2);
    expect(lastRequest()).toContain("They are ripe.");
    await listed(page).toBe(1);
  });

  test("/cd starts, resumes and forks sessions in other folders", async ({ start }) => {
    const { page, server, sandbox, lastRequest } = await startNew(agent, start);
    const main = page.getByRole("main");
    for (const name of ["cellar", "press"]) mkdirSync(join(sandbox.home, name));
    server.script({ text: "They are ripe." }, { text: "It is cold." }, { text: "Press them." });
    await converse(page, "How are the pears?", "They are ripe.");

    await runCommand(page, "/cd ~/cellar --new");
    await textOf(main).toContain("Started a session in ~/cellar");
    await converse(page, "How is the cellar?", "It is cold.");
    expect(lastRequest()).toContain(join(sandbox.home, "cellar"));
    expect(lastRequest()).not.toMatch(/They are ripe|\/cd /);

    await runCommand(page, `/cd ${sandbox.project}`);
    await textOf(main).toContain("Resumed the newest session in");
    await textOf(conversation(page)).toContain("They are ripe.");
    await runCommand(page, "/pwd");
    await textOf(main).toMatch(/Folder: \S+orchard Session: \S+\.jsonl/);

    await runCommand(page, "/cd ~/press --fork");
    if (agent === PI) return textOf(main).toContain("This agent cannot fork a session.");
    await textOf(main).toContain("Copied this session to ~/press");
    await converse(page, "What now?", "Press them.");
    expect(lastRequest()).toContain("They are ripe.");
    expect(lastRequest()).toContain(join(sandbox.home, "press"));
    await textOf(conversation(page)).toMatch(/They are ripe\. .*What now\? .*Press them\. ~?\d+$/);
    await listed(page).toBe(3);
  });

  test("signed out, it gets the command that signs it in", async ({ start }) => {
    const { sandbox, launch } = await install(agent);
    rmSync(join(sandbox.home, ".codex/config.toml"), { force: true });
    for (const name of ["models.json", "settings.json"])
      rmSync(join(sandbox.home, ".pi/agent", name), { force: true });
    const { ANTHROPIC_API_KEY: _, ...env } = launch.env;
    const { page } = await start({ cwd: sandbox.project, env });
    await startSession(page, agent.name);
    await runCommand(page, "Hello");
    await textOf(page.getByRole("alert")).toMatch(RegExp(`is not signed in .* ${agent.adapter} .*login`));
    // Only Claude Code records the prompt before it finds that it is signed out.
    if (agent === CLAUDE) await textOf(conversation(page)).toMatch(/^Hello .*It has this prompt/);
    await draftOf(page).toBe(agent === CLAUDE ? "" : "Hello");
  });
});

// Claude's adapter asks for Node 22, but starts on 20.
for (const agent of [CODEX, PI]) {
  test.runIf(process.version.startsWith("v20."))(
    `on Node 20, ${agent.name} gets the command for a newer one`,
    async ({ start }) => {
      const { sandbox, open } = await install(agent);
      rmSync(join(sandbox.bin, "node"));
      symlinkSync(process.execPath, join(sandbox.bin, "node"));
      const { page } = await open(start);
      await startSession(page, agent.name);
      await textOf(page.getByRole("alert")).toMatch(
        RegExp(`^${agent.name} needs Node 22.* is ${process.versions.node}`),
      );
    },
  );
}

test("Claude Code waits for permission across a reload, and shows its edit as a diff", async ({ start }) => {
  const { page, server, sandbox } = await startNew(CLAUDE, start);
  await choose(modeMenu(page), "default");
  const file = join(sandbox.project, "order.txt");
  server.script({ toolCalls: [{ name: "Write", input: { file_path: file, content: "12 crates\n" } }] });
  server.script({ text: "It is written." });
  await runCommand(page, "Write the order.");
  await textOf(permission(page)).toContain("+ 12 crates");
  await page.reload();
  await textOf(conversation(page)).toMatch(/Write order\.txt waiting/);
  expect(existsSync(file)).toBe(false);
  await button(page, "Yes").click();
  await textOf(conversation(page)).toMatch(/Write order\.txt \+1 \S+ .*It is written\./);
  expect(existsSync(file)).toBe(true);
});

test("Claude Code's turn is cancelled, and it is resumed after being killed", async ({ start }) => {
  const { page, server, agentProcessId, lastRequest } = await startNew(CLAUDE, start);
  server.script(
    { text: "They are ripe." },
    { text: "Counting", hang: true },
    { text: "Weighing", hang: true },
  );
  await converse(page, "How are the pears?", "They are ripe.");
  const mode = modeMenu(page);
  await mode.selectOption("acceptEdits");
  await runCommand(page, "Count them.");
  await textOf(conversation(page)).toContain("Counting");
  await button(page, "Stop").click();
  await textOf(conversation(page)).toContain("You stopped this turn.");

  await runCommand(page, "Weigh them.");
  await textOf(conversation(page)).toContain("Weighing");
  await composer(page).fill("Are you back?");
  process.kill(await adapterPid(CLAUDE, await agentProcessId()), "SIGKILL");
  await textOf(page.getByRole("alert")).toContain("Claude Code has stopped It was ended by SIGKILL.");
  await draftOf(page).toBe("Are you back?");

  server.script({ text: "I am back." });
  await button(page, "Resume").click();
  await composer(page).press("Enter");
  await textOf(conversation(page)).toMatch(
    /They are ripe\. .*Weigh them\. .*Are you back\? .*I am back\. ~?\d+$/,
  );
  expect(lastRequest()).toContain("They are ripe.");
  expect(await mode.inputValue()).toBe("acceptEdits");
  await listed(page).toBe(1);
});
