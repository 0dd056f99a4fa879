import { CATEGORIES, type Category, counted, formatRowTokens, sumOf, weakestEvidence } from "@brimful/core";
import {
  type AllView,
  type ConversationEntry,
  type EntryBlock,
  type MemoryView,
  type PromptView,
  type Size,
  type SummaryView,
  TOOL_SOURCE_LABELS,
  type ToolsView,
} from "@brimful/core/commands";
import type { ContextReport, Row } from "@brimful/protocol";
import type { TableRow } from "./table-rows.ts";

/** A view that is mostly rows. */
export interface ViewTable {
  title: string;
  facts: string[];
  detailHeading?: string;
  rows: TableRow[];
  note: string | null;
}

export const tokensOf = (parts: readonly Size[]) =>
  `${formatRowTokens({ tokens: sumOf(parts, (part) => part.tokens), evidence: weakestEvidence(parts) })} tokens`;

const categoryOf = (row: Row) => row.id.split(".")[1] as Category;

const sizeRow = ({ id, label, tokens, evidence }: Row): TableRow => ({ id, label, tokens, evidence });

const categoryRow = (row: Row): TableRow => ({ ...sizeRow(row), segment: CATEGORIES[categoryOf(row)].key });

const filledGroups = (report: ContextReport) => report.groups.filter(({ tokens }) => tokens > 0);

const largestFirst = (rows: Row[] = []) => rows.toSorted((a, b) => b.tokens - a.tokens);

function spaceRows({ freeTokens, reserveTokens, reserveSource }: ContextReport): TableRow[] {
  const row = (segment: "free" | "reserve", label: string, tokens: number | null): TableRow[] =>
    tokens === null ? [] : [{ id: segment, label, tokens, evidence: "derived", segment }];
  const reserve = `Compaction reserve${reserveSource === "assumed" ? " (assumed)" : ""}`;
  return [...row("free", "Free", freeTokens), ...row("reserve", reserve, reserveTokens)];
}

export function summaryTable({ report }: SummaryView): ViewTable {
  const groups = filledGroups(report).map((group) => ({
    ...sizeRow(group),
    children: largestFirst(group.children).map((row) => ({
      ...categoryRow(row),
      target: { command: "all", query: row.label },
    })),
  }));
  return { title: "Summary", facts: [], rows: [...groups, ...spaceRows(report)], note: null };
}

const ROLE_LABELS: Record<ConversationEntry["role"], string> = {
  user: "User",
  assistant: "Assistant",
  tool: "Tool result",
  summary: "Summary",
  injected: "Injected",
};

function blockRow({ item, category, name, label, tokens, evidence }: EntryBlock): TableRow {
  const kind = CATEGORIES[category].label;
  return {
    id: `item-${item}`,
    label: label || name,
    detail: name === kind ? kind : `${kind} · ${name}`,
    isCode: category === "toolCalls" || category === "toolOutput",
    tokens,
    evidence,
    target: { item },
  };
}

function entryRow({ role, tokens, evidence, blocks }: ConversationEntry): TableRow {
  const children = blocks.map(blockRow);
  const [first] = children;
  if (first && children.length === 1) return first;
  const label = ROLE_LABELS[role];
  return {
    id: `entry-${first?.id}`,
    label,
    detail: counted(blocks.length, "block"),
    tokens,
    evidence,
    children,
  };
}

function treeRow(row: Row): TableRow {
  return { ...sizeRow(row), ...(row.children && { children: row.children.map(treeRow) }) };
}

export function allTable({ report, entries }: AllView): ViewTable {
  const rows = filledGroups(report).map((group) => {
    const categories = largestFirst(group.children);
    const hasEntries = group.id === "conversation" && entries.length > 0;
    // What has no items, such as the unattributed part, is in no entry.
    const children = hasEntries
      ? [...entries.map(entryRow), ...categories.filter((row) => !row.children).map(sizeRow)]
      : categories.map((row) => ({ ...treeRow(row), ...categoryRow(row) }));
    return { ...sizeRow(group), children };
  });
  const facts = [counted(entries.length, "entry", "entries"), tokensOf(report.groups)];
  return { title: "Everything in context", facts, detailHeading: "Kind", rows, note: null };
}

export function promptTable({ size, length, sections }: PromptView): ViewTable {
  return {
    title: "System prompt",
    facts: [
      ...(length ? [counted(length.characters, "character")] : []),
      ...(size ? [tokensOf([size])] : []),
      ...(length ? [counted(length.lines, "line")] : []),
    ],
    rows: sections.map(sizeRow),
    note: length
      ? "Rules files and skills are counted apart."
      : "The agent did not record its system prompt.",
  };
}

export function memoryTable({ files, miss, hasUnrecorded }: MemoryView): ViewTable {
  const rows = files.map(({ path, tokens, evidence, characters }, index) => ({
    id: String(index),
    label: path,
    isCode: true,
    detail: characters === null ? "not recorded" : counted(characters, "character"),
    tokens,
    evidence,
    target: { command: `memory ${path}` },
  }));
  const none = hasUnrecorded
    ? "The agent recorded no rules files. It may still have loaded some."
    : "No rules files are loaded.";
  const missed = miss === null ? "" : `No rules file's path contains "${miss}". `;
  return {
    title: "Rules files",
    facts: files.length > 0 ? [counted(files.length, "file"), tokensOf(files)] : [],
    detailHeading: "Length",
    rows,
    note: missed + (files.length > 0 ? "Choose a file to read it." : none),
  };
}

export function toolsTable({ tools, unrecorded }: ToolsView): ViewTable {
  const rows = tools.map(
    ({ name, source, group, tokens, evidence }, index): TableRow => ({
      id: String(index),
      label: name,
      isCode: true,
      detail: TOOL_SOURCE_LABELS[source] + (group ? ` · ${group}` : ""),
      segment: CATEGORIES[source].key,
      tokens,
      evidence,
    }),
  );
  return {
    title: "Tool definitions",
    facts: tools.length > 0 ? [counted(tools.length, "tool"), tokensOf(tools)] : ["none recorded"],
    detailHeading: "Source",
    rows,
    note:
      unrecorded &&
      `The agent did not record ${tokensOf([unrecorded])} of its start-up cost, which may hold tools.`,
  };
}
