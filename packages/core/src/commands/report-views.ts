import type { ContextReport, Row } from "@brimful/protocol";
import { sumOf } from "../ledger/apportion.ts";
import { isConversation } from "../ledger/holdings.ts";
import { CATEGORIES, type Category } from "../report/categories.ts";
import { weakestEvidence } from "../report/rows.ts";
import { abbreviateHome, withShortPaths } from "../report/short-paths.ts";
import { shareable } from "../sharing/shareable.ts";
import { type ContextSource, itemsIn, leavesOf, type Size } from "./source.ts";

export interface SummaryView {
  kind: "summary";
  /** Its rows end at the categories. */
  report: ContextReport;
}

export interface EntryBlock extends Size {
  item: number;
  category: Category;
  /** The tool, or the kind of injected text, or else the category's label. */
  name: string;
  label: string;
}

/** One message: what the user sent, one response, or one tool's result. */
export interface ConversationEntry extends Size {
  role: "user" | "assistant" | "tool" | "summary" | "injected";
  blocks: EntryBlock[];
}

export const ROLE_LABELS: Record<ConversationEntry["role"], string> = {
  user: "User",
  assistant: "Assistant",
  tool: "Tool result",
  summary: "Summary",
  injected: "Injected",
};

export interface AllView {
  kind: "all";
  report: ContextReport;
  /** Oldest first. */
  entries: ConversationEntry[];
}

export interface JsonView {
  kind: "json";
  report: ContextReport;
}

export function summaryView({ report }: ContextSource): SummaryView {
  const alone = ({ children: _children, ...row }: Row): Row => row;
  const groups = report.groups.map((group) => ({ ...group, children: (group.children ?? []).map(alone) }));
  return { kind: "summary", report: { ...report, groups } };
}

const ROLES: Partial<Record<Category, ConversationEntry["role"]>> = {
  userInput: "user",
  answers: "assistant",
  thinking: "assistant",
  toolCalls: "assistant",
  toolOutput: "tool",
  compactionSummaries: "summary",
};

function entryOf(blocks: EntryBlock[]): ConversationEntry {
  const role = blocks.map(({ category }) => ROLES[category]).find(Boolean) ?? "injected";
  return { role, tokens: sumOf(blocks, (block) => block.tokens), evidence: weakestEvidence(blocks), blocks };
}

function conversationEntries(source: ContextSource): ConversationEntry[] {
  const rows = new Map(source.report.groups.flatMap(leavesOf).map((row) => [row.item, row]));
  // An agent may write one response as several records.
  const messages = new Map<string, EntryBlock[]>();
  for (const { id, category, group, response, record } of itemsIn(source, isConversation)) {
    const row = rows.get(id);
    if (!row) continue;
    const name = group ?? CATEGORIES[category].label;
    const label = abbreviateHome(row.label, source.home);
    const block = { item: id, category, name, label, tokens: row.tokens, evidence: row.evidence };
    const key = response === null ? `record ${record}` : `response ${response}`;
    if (!messages.get(key)?.push(block)) messages.set(key, [block]);
  }
  return [...messages.values()].map(entryOf);
}

export function allView(source: ContextSource): AllView {
  const report = withShortPaths(source.report, (label) => abbreviateHome(label, source.home));
  return { kind: "all", report, entries: conversationEntries(source) };
}

export function jsonView({ report, home }: ContextSource): JsonView {
  return { kind: "json", report: shareable(report, home) };
}
