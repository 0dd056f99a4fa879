import { fullnessLevel } from "@brimful/core";
import type { SessionSummary } from "@brimful/protocol";
import { isActive } from "../session-list/list-rows.ts";

/**
 * Returns a test that is true once, as a session's ring turns red. It can be true again only after the
 * session has fallen well back, as a compaction makes it. One that is first seen red is old news.
 */
export function createNearingTest(): (summary: SessionSummary, now: number) => boolean {
  const isArmed = new Map<string, boolean>();
  return (summary, now) => {
    const { sessionId, isSubagent, usage } = summary;
    if (isSubagent || usage.size === 0) return false;
    const level = fullnessLevel(usage.used, usage.size, usage._meta?.brimful.reserveTokens ?? null);
    const wasArmed = isArmed.get(sessionId);
    isArmed.set(sessionId, level === "orange" ? (wasArmed ?? true) : level !== "red");
    return level === "red" && wasArmed === true && isActive(summary, now);
  };
}
