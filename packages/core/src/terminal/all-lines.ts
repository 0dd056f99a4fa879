import type { Row } from "@brimful/protocol";
import {
  type AllView,
  type ConversationEntry,
  type EntryBlock,
  ROLE_LABELS,
} from "../commands/report-views.ts";
import { counted, formatRowTokens } from "../report/format.ts";
import { headingLines, styled } from "./phrases.ts";
import { reportHeading, reportNotes } from "./report-lines.ts";
import type { Terminal } from "./style.ts";
import { type Cell, type Column, tableLines } from "./table.ts";

function treeCells(row: Row, depth: number, terminal: Terminal): Cell[][] {
  const label = "  ".repeat(depth) + row.label;
  return [
    [formatRowTokens(row), depth === 0 ? styled(label, "bold", terminal) : label],
    ...(row.children ?? []).flatMap((child) => treeCells(child, depth + 1, terminal)),
  ];
}

/** A message's own words need no name in front of them. */
function blockLabel({ category, name, label }: EntryBlock): string {
  const isPlain = category === "userInput" || category === "answers" || category === "compactionSummaries";
  return isPlain || name === label ? label : `${name}: ${label}`;
}

function entryCells(entry: ConversationEntry, index: number, terminal: Terminal): Cell[][] {
  const role = styled(`${index + 1}. ${ROLE_LABELS[entry.role]}`, "bold", terminal);
  const [only, ...others] = entry.blocks;
  if (only && others.length === 0) return [[formatRowTokens(entry), role, blockLabel(only)]];
  const dim = (text: string) => styled(text, "dim", terminal);
  return [
    [formatRowTokens(entry), role, dim(counted(entry.blocks.length, "block"))],
    ...entry.blocks.map((block) => [dim(formatRowTokens(block)), "", blockLabel(block)]),
  ];
}

export function allLines({ report, entries }: AllView, terminal: Terminal): string[] {
  const table = (cells: Cell[][], columns: Column[]) =>
    tableLines(cells, [{ isRight: true }, ...columns], terminal.width);
  const groupLines = (group: Row) => {
    // The conversation's items are listed below, in order.
    const isListed = group.id === "conversation" && entries.length > 0;
    const cells = (group.children ?? []).flatMap((row) =>
      isListed ? [[formatRowTokens(row), row.label]] : treeCells(row, 0, terminal),
    );
    return [
      "",
      ...headingLines(group.label, [`${formatRowTokens(group)} tokens`], terminal),
      ...table(cells, [{ shrinks: true }]),
    ];
  };
  const entryLines = [
    "",
    ...headingLines("Conversation in order", [counted(entries.length, "entry", "entries")], terminal),
    ...table(
      entries.flatMap((entry, index) => entryCells(entry, index, terminal)),
      [{}, { shrinks: true }],
    ),
  ];
  return [
    ...reportHeading(report, terminal),
    ...reportNotes(report, terminal),
    ...report.groups.filter((group) => group.tokens > 0).flatMap(groupLines),
    ...(entries.length > 0 ? entryLines : []),
  ];
}
