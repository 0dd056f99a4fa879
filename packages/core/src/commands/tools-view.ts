import type { Row } from "@brimful/protocol";
import type { Reading } from "../reading/reading.ts";
import { counted } from "../report/format.ts";
import { buildReport } from "../report/report.ts";
import { categoryRow, describeSize, leavesOf, type Size } from "./source.ts";

export const TOOL_SOURCE_LABELS = { builtIn: "built-in", mcp: "MCP", extension: "extension", sdk: "SDK" };
export type ToolSource = keyof typeof TOOL_SOURCE_LABELS;

export interface ToolSize extends Size {
  name: string;
  source: ToolSource;
  /** The MCP server, or a group such as the deferred tools. */
  group: string | null;
}

export interface ToolsView {
  kind: "tools";
  /** Largest first. */
  tools: ToolSize[];
  /** Start-up cost that the agent did not record, which may hold more tools. */
  unrecorded: Size | null;
}

function toolsIn(row: Row, source: ToolSource): ToolSize[] {
  const group = row.children ? row.label : null;
  const rows = row.children ? leavesOf(row) : [row];
  return rows.map(({ label, tokens, evidence }) => ({ name: label, source, group, tokens, evidence }));
}

export function toolsView(reading: Reading): ToolsView {
  const report = buildReport(reading);
  const tools = (Object.keys(TOOL_SOURCE_LABELS) as ToolSource[]).flatMap((source) => {
    const category = categoryRow(report, source);
    // Without a transcript, a category may be known only as a whole.
    return (category?.children ?? (category ? [category] : [])).flatMap((row) => toolsIn(row, source));
  });
  const unrecorded = categoryRow(report, "unrecorded");
  return {
    kind: "tools",
    tools: tools.sort((a, b) => b.tokens - a.tokens),
    unrecorded: unrecorded ? { tokens: unrecorded.tokens, evidence: unrecorded.evidence } : null,
  };
}

export function describeTools({ tools, unrecorded }: ToolsView) {
  return {
    title: "Tool definitions",
    facts: tools.length > 0 ? [counted(tools.length, "tool"), describeSize(tools)] : ["none recorded"],
    note:
      unrecorded &&
      `The agent did not record ${describeSize([unrecorded])} of its start-up cost, which may hold tools.`,
  };
}
