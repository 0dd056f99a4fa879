import { expect, it } from "vitest";
import { diffOf, ENTRY_LIMITS } from "./diffs.ts";

const numbered = (word: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${word} ${index}\n`).join("");

const edit = (before: string, after: string) =>
  diffOf({ action: "edit", path: "a", fragments: [{ before, after }] });

it("shows a new file as added lines", () => {
  expect(diffOf({ action: "write", path: "a", text: "one\ntwo" })).toEqual({
    action: "write",
    path: "a",
    added: 2,
    removed: 0,
    lines: ["+one", "+two"],
    omitted: 0,
  });
});

it("marks the lines that it skips between two changes", () => {
  const middle = numbered("same", 20);
  const { lines } = edit(`a\n${middle}b\n`, `A\n${middle}B\n`);
  expect(lines.filter((line) => !line.startsWith(" "))).toEqual(["-a", "+A", "@", "-b", "+B"]);
});

it("counts the whole of a rewrite that is too large to compare or to show", () => {
  const diff = edit(numbered("old", 5000), numbered("new", 5000));
  expect(diff).toMatchObject({ added: 5000, removed: 5000, omitted: 10_000 - ENTRY_LIMITS.lines });
});

it("shows what replaces a text that is too long to show", () => {
  expect(edit(numbered("old", 5000), "new\n").lines.slice(-2)).toEqual(["-old 4999", "+new"]);
});
