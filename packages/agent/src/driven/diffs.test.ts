import { expect, it } from "vitest";
import { DIFF_LINE_LIMIT, diffOf } from "./diffs.ts";

const numbered = (word: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${word} ${index}\n`).join("");

it("shows a new file as added lines", () => {
  expect(diffOf({ path: "a", newText: "one\ntwo" })).toEqual({
    path: "a",
    added: 2,
    removed: 0,
    lines: ["+one", "+two"],
    omitted: 0,
  });
});

it("marks the lines that it skips between two changes", () => {
  const middle = numbered("same", 20);
  const { lines } = diffOf({ path: "a", oldText: `a\n${middle}b\n`, newText: `A\n${middle}B\n` });
  expect(lines.filter((line) => !line.startsWith(" "))).toEqual(["-a", "+A", "@", "-b", "+B"]);
});

it("counts the whole of a rewrite that is too large to compare or to show", () => {
  const diff = diffOf({ path: "a", oldText: numbered("old", 5000), newText: numbered("new", 5000) });
  expect(diff).toMatchObject({ added: 5000, removed: 5000, omitted: 10_000 - DIFF_LINE_LIMIT });
});
