import { ACTIVE_MS } from "@brimful/core/board";
import type { SessionSummary } from "@brimful/protocol";
import { newestFirst } from "../stores/session-list.ts";

export type ListRow =
  | { kind: "heading"; key: string }
  | { kind: "session"; key: string; summary: SessionSummary /** From 1. */; position: number };

export function isActive(summary: SessionSummary, now: number): boolean {
  return summary.driven !== undefined || (!summary.isSample && now - summary.updatedAt < ACTIVE_MS);
}

/** The sessions to list, newest first: those whose title, folder or agent hold every word of the query. */
export function findSessions(
  summaries: Iterable<SessionSummary>,
  query: string,
  selectedId: string | null,
): SessionSummary[] {
  const words = query.toLowerCase().match(/\S+/g);
  return newestFirst(summaries).filter((summary) => {
    if (summary.isSubagent && summary.sessionId !== selectedId) return false;
    if (!words) return true;
    const text = `${summary.title} ${summary.cwd ?? ""} ${summary.agentLabel}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

function headingOf(summary: SessionSummary, now: number): string {
  if (summary.isSample) return "Sample";
  return isActive(summary, now) ? "Active now" : "Earlier";
}

export function withHeadings(sessions: SessionSummary[], now: number): ListRow[] {
  const rows: ListRow[] = [];
  let current = "";
  sessions.forEach((summary, index) => {
    const heading = headingOf(summary, now);
    if (heading !== current) rows.push({ kind: "heading", key: heading });
    current = heading;
    rows.push({ kind: "session", key: summary.sessionId, summary, position: index + 1 });
  });
  return rows;
}
