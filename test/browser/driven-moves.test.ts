import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { expect } from "vitest";
import { say } from "../relay/fake-script.ts";
import {
  button,
  configureFake,
  converse,
  draftOf,
  sessionRows,
  startDriven,
  startSession,
} from "./driven-parts.ts";
import { type Start, test } from "./fixture.ts";
import {
  accessibilityViolations,
  composer,
  conversation,
  eventually,
  runCommand,
  textOf,
} from "./page-parts.ts";
import { writeSession } from "./session-on-disk.ts";

const main = (page: Page) => page.getByRole("main");

/** A session in ~/shop with a `/cd ~/docs` that waits for its turn. */
async function startWaitingMove(start: Start, home: string) {
  for (const name of ["docs", "site"]) mkdirSync(join(home, name));
  const agent = await startDriven(start, home, { turns: [[say("Busy."), { untilFile: join(home, "go") }]] });
  await runCommand(agent.page, "Work");
  await textOf(sessionRows(agent.page)).toContain("working");
  await runCommand(agent.page, "/cd ~/docs");
  await textOf(main(agent.page)).toContain("Moving when the turn has ended…");
  return { ...agent, endTurn: () => writeFileSync(join(home, "go"), "") };
}

test("a page that is reloaded while /cd waits still follows the move", async ({ start, home }) => {
  const { page, endTurn } = await startWaitingMove(start, home);
  await page.reload();
  await textOf(main(page)).toContain("Moving when the turn has ended…");
  endTurn();
  await textOf(main(page)).toContain("Started a session in ~/docs");
  await textOf(main(page).locator("header")).toContain("~/docs");
});

test("a page that is away when the move ends follows it on its return", async ({ start, home }) => {
  const { page, endTurn, received } = await startWaitingMove(start, home);
  const address = page.url();
  await page.goto("about:blank");
  endTurn();
  await eventually(() => received("session/new").length).toBe(2);
  await page.goto(address);
  await textOf(main(page)).toContain("Started a session in ~/docs");
});

test("the last good /cd of a turn is the only one that is made", async ({ start, home }) => {
  const { page, endTurn, received } = await startWaitingMove(start, home);
  await runCommand(page, "/cd ~/site");
  await runCommand(page, "/cd ~/stie");
  await textOf(page.getByRole("alert")).toBe("~/stie does not exist.");
  endTurn();
  await textOf(main(page)).toContain("Started a session in ~/site");
  expect(received("session/new").map(({ cwd }) => cwd)).toEqual([join(home, "shop"), join(home, "site")]);
});

test("a draft stays with the session that /cd leaves", async ({ start, home }) => {
  const { page, endTurn } = await startWaitingMove(start, home);
  await composer(page).fill("Delete the old prices");
  endTurn();
  await textOf(main(page)).toContain("Started a session in ~/docs Your draft stays in ~/shop");
  await draftOf(page).toBe("");
  await sessionRows(page).filter({ hasText: "Work" }).click();
  await draftOf(page).toBe("Delete the old prices");
});

test("the draft of a closed session waits in its folder", async ({ start, home }) => {
  writeSession(home, "Another project", { cwd: join(home, "docs"), minutesAgo: 60 });
  const { page } = await startDriven(start, home);
  await composer(page).fill("Delete the old prices");
  await button(page, "Close").click();
  await textOf(conversation(page)).toContain("Another project");
  await draftOf(page).toBe("");
  await startSession(page, "Fake", "~/shop");
  await draftOf(page).toBe("Delete the old prices");
});

test("a mistyped /cd keeps its text", async ({ start, home }) => {
  const { page } = await startDriven(start, home);
  for (const [typed, reply] of [
    ["/cd ~/nowhere", "does not exist"],
    ["/cd ~ --frok", "Unknown option"],
  ] as const) {
    await runCommand(page, typed);
    await textOf(page.getByRole("alert")).toContain(reply);
    await draftOf(page).toBe(typed);
  }
});

test("a prompt is not sent to a session that is being left", async ({ start, home }) => {
  const { page, rescript, received } = await startDriven(start, home);
  rescript({ beforeOpen: [{ untilFile: join(home, "go") }] });
  await runCommand(page, "/cd ~ --new");
  await eventually(() => received("session/new").length).toBe(2);
  await runCommand(page, "Tidy up");
  await textOf(page.getByRole("alert")).toContain("moving to another folder, so nothing was sent");
  await draftOf(page).toBe("Tidy up");
  expect(received("session/prompt")).toEqual([]);
});

test("/cd asks before it takes over a session that may be running elsewhere", async ({ start, home }) => {
  const { id } = writeSession(home, "In a terminal", { cwd: join(home, "docs") });
  mkdirSync(join(home, "docs"));
  const { received } = configureFake(home, { name: "claude" }, "claude-code");
  const { page } = await start({ cwd: join(home, "shop") });
  await startSession(page, "Claude Code");
  await runCommand(page, "/cd ~/docs");
  await textOf(page.getByRole("alert")).toContain("The newest session in ~/docs may still be running");
  expect(await accessibilityViolations(page)).toEqual([]);
  await button(page, "Cancel").click();
  await page.getByRole("alert").waitFor({ state: "detached" });
  expect(received("initialize")).toHaveLength(1);

  await runCommand(page, "/cd ~/docs");
  await button(page, "Continue anyway").click();
  await textOf(conversation(page)).toContain("In a terminal");
  expect(received("session/resume")).toMatchObject([{ sessionId: id }]);
});

test("a folder that has been deleted is named as the cause", async ({ start, home }) => {
  const folder = join(home, "docs");
  mkdirSync(folder);
  const { rescript } = configureFake(home, { turns: [[{ exit: 1 }]] });
  const { page } = await start();
  await startSession(page, "Fake", "~/docs");
  await runCommand(page, "First");
  await button(page, "Resume").waitFor();
  rmSync(folder, { recursive: true });
  await button(page, "Resume").click();
  await textOf(page.getByRole("alert")).toMatch(/^Fake needs this session's folder ~\/docs does not exist\./);

  mkdirSync(folder);
  rescript({});
  await button(page, "Try again").click();
  await converse(page, "Second", "You said: Second");
});
