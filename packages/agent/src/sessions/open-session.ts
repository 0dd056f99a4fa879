import { breakdownOf, buildUsageUpdate, type SessionState } from "@brimful/core";
import { type Body, BREAKDOWN_METHOD, type ContextReport, type Entry } from "@brimful/protocol";

/** Sends a notification to one client. */
export type Notify = (method: string, params: object) => void;

/** A session that at least one client has loaded. */
export interface OpenSession {
  /** Sends how things stand, as if it had all just happened. */
  announce(notify: Notify): void;
  entries(from: number, count: number): { revision: number; entries: Entry[] };
  body(item: number): Body;
  report(): ContextReport | null;
  /** The key that a window set for this session is stored under. */
  windowKey(): string;
  /** Works the figures out again after the settings have changed. */
  recount(): void;
  close(): void;
}

export function sendAggregate(notify: Notify, sessionId: string, state: SessionState): void {
  notify("session/update", { sessionId, update: buildUsageUpdate(state) });
}

/** The wire's pair: the aggregate, then the seven categories that sum to it. */
export function sendUsagePair(notify: Notify, sessionId: string, state: SessionState): void {
  sendAggregate(notify, sessionId, state);
  notify(BREAKDOWN_METHOD, { sessionId, breakdown: breakdownOf(state.snapshot.holdings.totals) });
}
