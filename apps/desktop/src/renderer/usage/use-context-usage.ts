import { useMemo } from "react";
import { useOpenSessions } from "../stores/open-sessions.ts";
import type { SessionEvent } from "../stores/session-events.ts";
import {
  type ContextUsage,
  extractContextUsage,
  extractUsageSources,
  type UsageSources,
} from "./extract-context-usage.ts";

function useFromEvents<Value>(sessionId: string, extract: (events: readonly SessionEvent[]) => Value): Value {
  const events = useOpenSessions((state) => state.sessions.get(sessionId)?.events);
  return useMemo(() => extract(events ?? []), [events, extract]);
}

export function useContextUsage(sessionId: string): ContextUsage | null {
  return useFromEvents(sessionId, extractContextUsage);
}

export function useUsageSources(sessionId: string): UsageSources {
  return useFromEvents(sessionId, extractUsageSources);
}
