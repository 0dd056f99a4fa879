import {
  BREAKDOWN_KEYS,
  type ContextBreakdown,
  type ContextReport,
  type UsageUpdate,
} from "@brimful/protocol";
import type { AgentProfile } from "../agent/profile.ts";
import type { CategoryTotals } from "../ledger/holdings.ts";
import type { Snapshot } from "../ledger/ledger.ts";
import { CATEGORIES, type Category } from "./categories.ts";
import { freeTokens } from "./fullness.ts";
import type { Limits } from "./limits.ts";
import { buildGroups } from "./rows.ts";

/** Everything that a report is made from. */
export interface SessionState {
  agent: AgentProfile;
  id: string;
  snapshot: Snapshot;
  limits: Limits;
  damagedLines: number;
  /** A sentence for each of the agent's settings files that could not be used for the limits. */
  settingsProblems?: string[];
  /** Set by a counter, on the state that it returns. */
  counting?: Pick<ContextReport, "countingOutcome" | "countedTokens">;
}

export function breakdownOf(totals: CategoryTotals): ContextBreakdown {
  const breakdown = Object.fromEntries(BREAKDOWN_KEYS.map((key) => [key, 0])) as ContextBreakdown;
  for (const [category, { key }] of Object.entries(CATEGORIES))
    breakdown[key] += totals[category as Category];
  return breakdown;
}

export function reportedInputTokens(snapshot: Snapshot): number | null {
  return snapshot.isCompacted ? null : (snapshot.steps.at(-1)?.response.usage.inputTokens ?? null);
}

/** The model whose tokens the figures are in. */
export function reportedModel({ steps, facts }: Snapshot): string | null {
  return steps.at(-1)?.response.model ?? facts.model;
}

export function buildReport(state: SessionState): ContextReport {
  const { agent, id, snapshot, limits, damagedLines, counting } = state;
  const { facts, holdings, requests, compactions, unknownRecords, removedWithoutRecord } = snapshot;
  const used = holdings.total;
  const size = limits.window.tokens;
  const model = reportedModel(snapshot);
  return {
    schema: 1,
    session: {
      id,
      agent: agent.id,
      agentLabel: agent.label,
      model,
      cwd: facts.cwd,
      requests,
      compactions,
    },
    reportedInputTokens: reportedInputTokens(snapshot),
    usedTokens: used,
    ...limits,
    freeTokens: size === null ? null : freeTokens(used, size, limits.reserveTokens),
    percent: size === null ? null : Math.round((used / size) * 1000) / 10,
    counting: counting?.countedTokens ? "token-count-api" : "estimated",
    ...counting,
    breakdown: breakdownOf(holdings.totals),
    groups: buildGroups(holdings),
    diagnostics: { damagedLines, unknownRecords, removedWithoutRecord },
  };
}

/** The aggregate half of the wire's pair. */
export function buildUsageUpdate({ snapshot, limits }: SessionState): UsageUpdate {
  const { window, reserveTokens, reserveSource } = limits;
  const reported = snapshot.steps.length > 0 ? "reported" : "estimated";
  const basis = snapshot.isCompacted ? "compacted" : reported;
  return {
    sessionUpdate: "usage_update",
    used: snapshot.holdings.total,
    size: window.tokens ?? 0,
    _meta: { brimful: { windowSource: window.source, reserveTokens, reserveSource, basis } },
  };
}
