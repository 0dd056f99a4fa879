import type { Page } from "playwright-core";
import { describe, expect } from "vitest";
import { button, converse, draftOf, modelMenu, sessionRows } from "../browser/driven-parts.ts";
import { test } from "../browser/fixture.ts";
import { conversation, eventually, runCommand, textOf } from "../browser/page-parts.ts";
import { adapterPid, CLAUDE, CODEX, innerPid, PI, startNew } from "./in-app.ts";
import { transcriptText } from "./launch.ts";

const timesIn = (text: string, words: string) => text.split(words).length - 1;

async function resume(page: Page): Promise<void> {
  await button(page, "Resume").click();
  await modelMenu(page).waitFor();
}

describe.each([CLAUDE, CODEX, PI])("$name", (agent) => {
  test("a model's refusal of a request is shown once, in words", async ({ start }) => {
    const { page, server } = await startNew(agent, start);
    // Claude Code tries a refused request again in other forms.
    server.script(...Array(20).fill({ error: "Pears are not supported." }));
    await converse(page, "How are the pears?", "The turn failed");
    const text = await conversation(page).innerText();
    expect(timesIn(text, "Pears are not supported.")).toBe(1);
    expect(timesIn(text, "How are the pears?")).toBe(1);
    expect(text).not.toContain("{");
    await draftOf(page).toBe("");
  });

  test("a prompt that it recorded before its adapter was killed is not sent again", async ({ start }) => {
    const { page, server, launch, agentProcessId, lastRequest } = await startNew(agent, start);
    server.script({ text: "They are ripe." }, { text: "Counting", hang: true }, { hang: true });
    await converse(page, "How are the pears?", "They are ripe.");
    await runCommand(page, "Count them.");
    await textOf(conversation(page)).toContain("Counting");
    await button(page, "Stop").click();
    await button(page, "Send").waitFor();

    await runCommand(page, "Weigh them.");
    await eventually(lastRequest).toContain("Weigh them.");
    await eventually(() => transcriptText(launch)).toContain("Weigh them.");
    process.kill(await adapterPid(agent, await agentProcessId()), "SIGKILL");
    await textOf(conversation(page)).toContain("stopped before it answered");
    await resume(page);
    await draftOf(page).toBe("");
    server.script({ text: "Twelve crates." });
    await converse(page, "Go on.", "Twelve crates.");
    expect(timesIn(lastRequest(), "Weigh them.")).toBe(1);
    await textOf(conversation(page)).toMatch(
      /Count them\. .*You stopped this turn\. .*Weigh them\. .*stopped before it answered.* Go on\. .*Twelve crates\./,
    );
    expect(timesIn(await conversation(page).innerText(), "Weigh them.")).toBe(1);
  });

  test("the loss of its inner process offers Resume", async ({ start }) => {
    const { page, server, agentProcessId, lastRequest } = await startNew(agent, start);
    const killInner = async () => process.kill(await innerPid(agent, await agentProcessId()), "SIGKILL");
    server.script({ text: "They are ripe." }, { text: "Counting", hang: true }, { text: "I am back." });
    await converse(page, "How are the pears?", "They are ripe.");
    await runCommand(page, "Count them.");
    await textOf(conversation(page)).toContain("Counting");
    await killInner();
    await textOf(page.getByRole("alert")).toContain(`${agent.name} has stopped`);
    expect(await page.getByRole("alert").innerText()).not.toContain("probe");
    await resume(page);
    await converse(page, "Are you back?", "I am back.");
    expect(lastRequest()).toContain("They are ripe.");

    // Between turns, Codex's adapter starts another by itself.
    if (agent === CODEX) return;
    await killInner();
    await button(page, "Resume").waitFor();
  });
});

// Pi writes no transcript before its first answer.
describe.each([CLAUDE, CODEX])("$name", (agent) => {
  test("killed in its first turn, it resumes the session that has the prompt", async ({ start }) => {
    const { page, server, launch, agentProcessId, lastRequest } = await startNew(agent, start);
    server.script({ hang: true }, { text: "Twelve crates." });
    await runCommand(page, "Weigh them.");
    await eventually(() => server.mainRequests().length).toBe(1);
    await eventually(() => transcriptText(launch)).toMatch(/"role":"user".*Weigh them\./);
    process.kill(await adapterPid(agent, await agentProcessId()), "SIGKILL");
    await textOf(conversation(page)).toContain("stopped before it answered");
    await converse(page, "Go on.", "Twelve crates.");
    expect(timesIn(lastRequest(), "Weigh them.")).toBe(1);
    await textOf(conversation(page)).toMatch(/Weigh them\. .*stopped before it answered.* Go on\. /);
    expect(timesIn(await conversation(page).innerText(), "Weigh them.")).toBe(1);
    await eventually(() => sessionRows(page).filter({ hasNotText: "sample" }).count()).toBe(1);
  });
});
