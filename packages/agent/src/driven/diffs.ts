import type { Diff } from "@agentclientprotocol/sdk";
import type { FileDiff } from "@brimful/protocol";
import { structuredPatch } from "diff";
import { visibleText } from "./visible-text.ts";

export const DIFF_LINE_LIMIT = 400;
const LINE_LENGTH_LIMIT = 2000;

/** Comparing takes time with the square of this. Past it, the text is shown as wholly replaced. */
const EDIT_LIMIT = 500;

const marked = (mark: string, text: string) =>
  text === ""
    ? []
    : text
        .replace(/\n$/, "")
        .split("\n")
        .map((line) => mark + line);

function linesOf(before: string, after: string): string[] {
  const patch = structuredPatch("", "", before, after, "", "", { context: 3, maxEditLength: EDIT_LIMIT });
  if (!patch) return [...marked("-", before), ...marked("+", after)];
  const lines = patch.hunks.flatMap((hunk, index) => (index > 0 ? ["@", ...hunk.lines] : hunk.lines));
  // Agents send fragments of a file, so a missing last line break says nothing.
  return lines.filter((line) => !line.startsWith("\\"));
}

export function diffOf({ path, oldText, newText }: Diff): FileDiff {
  const lines = linesOf(oldText ?? "", newText);
  const count = (mark: string) => lines.filter((line) => line.startsWith(mark)).length;
  const shown = (line: string) =>
    visibleText(
      line.length > LINE_LENGTH_LIMIT ? `${line.slice(0, LINE_LENGTH_LIMIT)}…` : line.replace(/\r$/, ""),
    );
  return {
    path: visibleText(path),
    added: count("+"),
    removed: count("-"),
    lines: lines.slice(0, DIFF_LINE_LIMIT).map(shown),
    omitted: Math.max(0, lines.length - DIFF_LINE_LIMIT),
  };
}
