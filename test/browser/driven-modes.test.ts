import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import {
  button,
  choose,
  chosenIn,
  closeAndContinue,
  configureFake,
  converse,
  modeMenu,
  sessionRows,
  startSession,
} from "./driven-parts.ts";
import { type Start, test } from "./fixture.ts";
import { conversation, runCommand, textOf } from "./page-parts.ts";
import { writeSession } from "./session-on-disk.ts";

/** Claude Code's modes, of which the first is the one that a session opens in. */
const claudeIn = (...ids: string[]) => ({
  name: "claude",
  session: { modes: { currentModeId: ids[0], availableModes: ids.map((id) => ({ id, name: id })) } },
});

const STOCK = claudeIn("auto", "default", "acceptEdits", "plan");

/** A session from a terminal, continued in the app and put in a mode. */
async function continueIn(mode: string, start: Start, home: string) {
  const session = writeSession(home, "From a terminal", { minutesAgo: 60 });
  const agent = configureFake(home, STOCK, "claude-code");
  const launched = await start({ cwd: join(home, "shop") });
  await button(launched.page, "Continue here").click();
  await choose(modeMenu(launched.page), mode);
  return { ...session, ...agent, ...launched };
}

test("a session from a terminal starts in the strictest mode, and says so", async ({ start, home }) => {
  writeSession(home, "From a terminal", { minutesAgo: 60 });
  configureFake(home, STOCK, "claude-code");
  const { page } = await start({ cwd: join(home, "shop") });
  await button(page, "Continue here").click();
  await chosenIn(modeMenu(page)).toBe("default");
  await textOf(conversation(page)).toContain("so Claude Code starts in its strictest: default.");
});

test("the mode outlasts a killed agent process, and the notes that an agent writes as it goes", async ({
  start,
  home,
}) => {
  const { page, file, agentProcessId } = await continueIn("acceptEdits", start, home);
  process.kill(await agentProcessId(), "SIGKILL");
  await button(page, "Continue here").waitFor();
  appendFileSync(file, '{"type":"cost-state"}\n');
  await button(page, "Continue here").click();
  await chosenIn(modeMenu(page)).toBe("acceptEdits");
});

test("a change of mode in a terminal makes the stored one void", async ({ start, home }) => {
  const { page, file, id } = await continueIn("auto", start, home);
  await button(page, "Close").click();
  await button(page, "Continue here").waitFor();
  appendFileSync(
    file,
    `${JSON.stringify({ type: "permission-mode", permissionMode: "default", sessionId: id })}\n`,
  );
  await button(page, "Continue here").click();
  await button(page, "Continue anyway").click();
  await chosenIn(modeMenu(page)).toBe("default");
});

test("a mode that is no longer offered gives way to the strictest", async ({ start, home }) => {
  const { page, rescript } = await continueIn("acceptEdits", start, home);
  rescript(claudeIn("auto", "default"));
  await button(page, "Close").click();
  await button(page, "Continue here").click();
  await chosenIn(modeMenu(page)).toBe("default");
  await textOf(conversation(page)).toContain(
    "could not be put back in its earlier mode, so it starts in its",
  );
});

test("a choice that the agent is still taking when Close is clicked counts", async ({ start, home }) => {
  const { page, rescript } = await continueIn("auto", start, home);
  rescript({ ...STOCK, beforeMode: [{ sleep: 1000 }] });
  await closeAndContinue(page);
  await modeMenu(page).selectOption("plan");
  await closeAndContinue(page);
  await chosenIn(modeMenu(page)).toBe("plan");
});

test("a second copy of the app asks before it takes over an idle session", async ({ start, home }) => {
  await continueIn("plan", start, home);
  const { page } = await start({ cwd: join(home, "shop") });
  await button(page, "Continue here").click();
  await button(page, "Continue anyway").click();
  await chosenIn(modeMenu(page)).toBe("plan");
});

test("/cd never loosens a folder's own default, and tightens a session that is running there", async ({
  start,
  home,
}) => {
  mkdirSync(join(home, "docs"));
  const { rescript } = configureFake(home, STOCK, "claude-code");
  const { page } = await start({ cwd: join(home, "shop") });
  await startSession(page, "Claude Code");
  await converse(page, "Hello", "You said: Hello");
  await textOf(sessionRows(page)).toContain("Hello");
  rescript(claudeIn("default", "auto"));
  await runCommand(page, "/cd ~/docs --new");
  await textOf(conversation(page)).toContain("stays in the stricter mode that it has here: default.");

  await runCommand(page, "/cd ~/shop");
  await textOf(conversation(page)).toContain("You said: Hello");
  await chosenIn(modeMenu(page)).toBe("default");
  expect(await sessionRows(page).filter({ hasText: "Hello" }).count()).toBe(1);
});
