import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../testing/index.ts";
import { notesFolder } from "./files.ts";
import { readNotes, writeNote } from "./notes.ts";

function start() {
  const env = { HOME: temporaryFolder({ "session.jsonl": "" }) };
  return {
    write: (id: string, at: number) =>
      writeNote(["sizes"], { id, file: join(env.HOME, "session.jsonl"), at, value: at }, env),
    read: () => readNotes(["sizes"], env).map(({ value }) => value),
    path: () => join(notesFolder(env), readdirSync(notesFolder(env))[0]),
  };
}

test("each session's latest note is read, newest first, past a line that was cut short", () => {
  const notes = start();
  notes.write("a", 1);
  notes.write("b", 2);
  appendFileSync(notes.path(), '\n12 {"id":');
  notes.write("a", 3);
  expect(notes.read()).toEqual([3, 2]);
});

test("a topic's file stays small, and keeps the newest", () => {
  const notes = start();
  for (let at = 1; at <= 300; at++) notes.write(`session ${at}`, at);
  expect(notes.read().slice(0, 2)).toEqual([300, 299]);
  expect(readFileSync(notes.path(), "utf8").split("\n").length).toBeLessThan(100);
});
