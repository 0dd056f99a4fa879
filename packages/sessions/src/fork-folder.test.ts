import { join } from "node:path";
import { identityOf, sessionInFile } from "@brimful/transcripts";
import { expect, test } from "vitest";
import { readSession } from "./open-session.ts";
import { ClaudeBuilder, temporaryFolder } from "./testing/index.ts";

const COPIED = { forkedFrom: { sessionId: "source" } };

/** The folder as the first records and the whole file give it. */
async function foldersOf(...stretches: Record<string, unknown>[]) {
  const builder = new ClaudeBuilder({ cwd: "/shop" });
  for (const fields of stretches) {
    for (let turn = 1; turn <= 30; turn++)
      builder.user("Go on. ".repeat(300), fields).assistant({ text: "Done.", input: turn * 1000 }, fields);
  }
  const path = join(temporaryFolder({ "fork.jsonl": builder.text() }), "fork.jsonl");
  return [identityOf(sessionInFile(path))?.cwd, (await readSession({ session: path })).digest.facts.cwd];
}

test("a fork belongs to the folder of its own first line, wherever its shell goes later", async () => {
  expect(await foldersOf(COPIED, { cwd: "/docs" }, { cwd: "/docs/api" })).toEqual(Array(2).fill("/docs"));
});

test("a fork of a fork belongs to the last folder", async () => {
  expect(await foldersOf(COPIED, { ...COPIED, cwd: "/docs" }, { cwd: "/site" })).toEqual(
    Array(2).fill("/site"),
  );
});

test("a session that is no fork, or has only copies, keeps its first folder", async () => {
  expect(await foldersOf({}, { cwd: "/shop/src" })).toEqual(Array(2).fill("/shop"));
  expect(await foldersOf(COPIED)).toEqual(Array(2).fill("/shop"));
});
