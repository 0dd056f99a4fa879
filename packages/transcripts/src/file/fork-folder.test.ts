import { join } from "node:path";
import { expect, test } from "vitest";
import { ClaudeBuilder } from "../testing/index.ts";
import { temporaryFolder } from "../testing/temporary-folder.ts";
import { peekHead, peekTranscript } from "./peek.ts";
import { TranscriptFile } from "./transcript-file.ts";

const COPIED = { forkedFrom: { sessionId: "source" } };

/** The folder as the head, both ends and the whole file give it. Each stretch is longer than a tail. */
async function foldersOf(...stretches: Record<string, unknown>[]) {
  const builder = new ClaudeBuilder({ cwd: "/shop" });
  for (const fields of stretches) {
    for (let turn = 1; turn <= 30; turn++)
      builder.user("Go on. ".repeat(300), fields).assistant({ text: "Done.", input: turn * 1000 }, fields);
  }
  const path = join(temporaryFolder({ "fork.jsonl": builder.text() }), "fork.jsonl");
  const file = new TranscriptFile(path);
  await file.update();
  return [peekHead(path), peekTranscript(path), file.transcript].map(({ ledger }) => ledger.facts.cwd);
}

test("a fork belongs to the folder of its own first line, wherever its shell goes later", async () => {
  expect(await foldersOf(COPIED, { cwd: "/docs" }, { cwd: "/docs/api" })).toEqual(Array(3).fill("/docs"));
});

test("a fork of a fork belongs to the last folder", async () => {
  expect(await foldersOf(COPIED, { ...COPIED, cwd: "/docs" }, { cwd: "/site" })).toEqual(
    Array(3).fill("/site"),
  );
});

test("a session that is no fork, or has only copies, keeps its first folder", async () => {
  expect(await foldersOf({}, { cwd: "/shop/src" })).toEqual(Array(3).fill("/shop"));
  expect(await foldersOf(COPIED)).toEqual(Array(3).fill("/shop"));
});
