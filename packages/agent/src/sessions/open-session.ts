import { breakdownOf, buildUsageUpdate, reportedInputTokens, type SessionState } from "@brimful/core";
import { BREAKDOWN_METHOD, type UsageUpdate } from "@brimful/protocol";
import type { Publisher } from "../publishing/publisher.ts";

/** Sends a notification to one client. */
export type Notify = (method: string, params: object) => void;

/** A session that at least one client has loaded. */
export interface OpenSession {
  /** Holds its current state and source. The session hands it each new one. */
  readonly publisher: Publisher;
  /** Its transcript's path, if it has one. */
  readonly file: string | null;
  /** Sends how things stand, as if it had all just happened. */
  announce(notify: Notify): void;
  /** The key that a window set for this session is stored under. */
  windowKey(): string;
  /** Works the figures out again after the settings have changed. */
  recount(): void;
  close(): void;
}

/** What neither the last request's prompt nor its output accounts for. */
function forecastTokens({ snapshot }: SessionState): number {
  const usage = snapshot.steps.at(-1)?.response.usage;
  const reported = reportedInputTokens(snapshot);
  const known = reported === null ? 0 : reported + (usage?.isOutputExact ? usage.outputTokens : 0);
  return Math.max(0, snapshot.holdings.total - known);
}

type Cost = UsageUpdate["cost"];

export function sendAggregate(notify: Notify, sessionId: string, state: SessionState, cost?: Cost): void {
  const update = buildUsageUpdate(state);
  if (update._meta) update._meta.brimful.forecastTokens = forecastTokens(state);
  notify("session/update", { sessionId, update: cost ? { ...update, cost } : update });
}

/** The wire's pair: the aggregate, then the seven categories that sum to it. */
export function sendUsagePair(notify: Notify, sessionId: string, state: SessionState, cost?: Cost): void {
  sendAggregate(notify, sessionId, state, cost);
  notify(BREAKDOWN_METHOD, { sessionId, breakdown: breakdownOf(state.snapshot.holdings.totals) });
}
