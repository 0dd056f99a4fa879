import type { Body } from "@brimful/protocol";
import type { Reading } from "../reading/reading.ts";
import { counted } from "../report/format.ts";
import { labelOf } from "../report/plain-text.ts";
import { buildReport } from "../report/report.ts";
import { abbreviateHome } from "../report/short-paths.ts";
import { categoryRow, describeSize, displayBody, itemsIn, leavesOf, type Size, textsOf } from "./source.ts";

export interface RulesFile extends Size {
  path: string;
  /** Null where the agent did not record its text. */
  characters: number | null;
  /** Null unless the file was asked for. */
  body: Body | null;
}

export interface MemoryView {
  kind: "memory";
  /** Largest first: those that were asked for, or else all of them. */
  files: RulesFile[];
  /** The text that no path contains. */
  miss: string | null;
  /** Whether more files may hide in start-up cost that the agent did not record. */
  hasUnrecorded: boolean;
}

const comparable = (path: string) => path.toLowerCase().replaceAll("\\", "/");

export function memoryView(reading: Reading, query: string): MemoryView {
  const report = buildReport(reading);
  const { home } = reading;
  const items = new Map(
    itemsIn(reading, ({ category }) => category === "rules").map((item) => [item.id, item]),
  );
  const rows = leavesOf(categoryRow(report, "rules")).sort((a, b) => b.tokens - a.tokens);
  const wanted = comparable(query.replace(/^(["'])(.+)\1$/, "$2"));
  const contains = (path: string) => comparable(path).includes(wanted);
  const matches = query
    ? rows.filter(({ label }) => contains(label) || contains(abbreviateHome(label, home)))
    : [];
  const isHit = matches.length > 0;
  const files = (isHit ? matches : rows).map(({ label, tokens, evidence, item: id }): RulesFile => {
    const item = id === undefined ? undefined : items.get(id);
    const body = isHit ? displayBody((item && textsOf(reading, [item])[0]) ?? null) : null;
    return {
      path: abbreviateHome(label, home),
      tokens,
      evidence,
      characters: item?.characters ?? null,
      body,
    };
  });
  return {
    kind: "memory",
    files,
    miss: query && !isHit ? labelOf(query) : null,
    hasUnrecorded: categoryRow(report, "unrecorded") !== undefined,
  };
}

export const describeLength = ({ characters }: RulesFile) =>
  characters === null ? "not recorded" : counted(characters, "character");

/** Its notes say why a file that was looked for is not there. */
export function describeMemory({ files, miss, hasUnrecorded }: MemoryView) {
  const none = hasUnrecorded
    ? "The agent recorded no rules files. It may still have loaded some."
    : "No rules files are loaded.";
  return {
    title: "Rules files",
    facts: files.length > 0 ? [counted(files.length, "file"), describeSize(files)] : [],
    notes: [
      ...(miss === null ? [] : [`No rules file's path contains "${miss}".`]),
      ...(files.length > 0 ? [] : [none]),
    ],
  };
}
