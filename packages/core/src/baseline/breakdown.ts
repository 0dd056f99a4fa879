import type { BreakdownKey, ContextBreakdown } from "@brimful/protocol";
import { apportion, sumOf } from "../ledger/apportion.ts";

/** The categories that stay the same from one request to the next. */
export type Baseline = Record<Exclude<BreakdownKey, "conversation">, number>;

export function emptyBaseline(): Baseline {
  return { systemPrompt: 0, tools: 0, rules: 0, skills: 0, mcp: 0, subagents: 0 };
}

const whole = (tokens: number) => (Number.isFinite(tokens) ? Math.max(0, Math.round(tokens)) : 0);

/** Conversation is what the baseline leaves of the total. A baseline that exceeds it is scaled down. */
export function buildBreakdown(baseline: Baseline, usedTokens: number): ContextBreakdown {
  const breakdown = emptyBaseline();
  const keys = Object.keys(breakdown) as (keyof Baseline)[];
  const wanted = keys.map((key) => whole(baseline[key]));
  const used = whole(usedTokens);
  const stable = Math.min(used, sumOf(wanted, whole));
  const parts = apportion(stable, wanted);
  keys.forEach((key, index) => {
    breakdown[key] = parts[index] as number;
  });
  return { ...breakdown, conversation: used - stable };
}
