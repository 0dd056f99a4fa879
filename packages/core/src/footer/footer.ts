import { paidTokens } from "../ledger/earlier.ts";
import type { Response } from "../ledger/item.ts";
import type { Snapshot } from "../ledger/ledger.ts";
import { labelOf } from "../report/plain-text.ts";
import { reportedInputTokens, type SessionState } from "../report/report.ts";
import { type CacheHints, cacheExpiry } from "./cache.ts";

export interface Cost {
  /** In US dollars. */
  amount: number;
  /** Whether Brimful worked any of it out, where the agent stated none. */
  isListPrice: boolean;
  /** Whether some output was never counted, so that the true cost is higher. */
  isAtLeast: boolean;
}

/** Plain data. Whatever is unknown is null, and is left out when the footer is drawn. */
export interface Footer {
  context: {
    usedTokens: number;
    /** Whether no provider's figure stands behind `usedTokens`. */
    isEstimate: boolean;
    windowTokens: number | null;
    isWindowAssumed: boolean;
    reserveTokens: number | null;
  } | null;
  model: string | null;
  thinkingLevel: string | null;
  gitBranch: string | null;
  /** Over every request that was paid for. Input includes what was read from the cache. */
  totals: { inputTokens: number; outputTokens: number; isOutputAtLeast: boolean } | null;
  cost: Cost | null;
  lastResponse: { durationMs: number; tokensPerSecond: number | null } | null;
  /** In milliseconds since the epoch. The cache is cold from then on: the surface runs the clock. */
  cacheExpiresAt: number | null;
}

export interface FooterOptions {
  /** False for a ledger of a file's head and tail, whose totals would be too low. */
  isWhole: boolean;
  cost?: Cost | null | undefined;
  cache?: CacheHints;
}

export const EMPTY_FOOTER: Footer = {
  context: null,
  model: null,
  thinkingLevel: null,
  gitBranch: null,
  totals: null,
  cost: null,
  lastResponse: null,
  cacheExpiresAt: null,
};

function totalsOf({ responses, earlier }: Snapshot): Footer["totals"] {
  const { inputTokens, outputTokens, isOutputExact } = paidTokens(responses, earlier);
  return inputTokens > 0 ? { inputTokens, outputTokens, isOutputAtLeast: !isOutputExact } : null;
}

function timingOf({ startedAt, endedAt, usage }: Response): Footer["lastResponse"] {
  if (startedAt === null || endedAt === null || endedAt <= startedAt) return null;
  const durationMs = endedAt - startedAt;
  return {
    durationMs,
    tokensPerSecond: usage?.isOutputExact ? (usage.outputTokens * 1000) / durationMs : null,
  };
}

export function buildFooter(state: SessionState, options: FooterOptions): Footer {
  const { snapshot, limits } = state;
  const { model, thinkingLevel, gitBranch } = snapshot.facts;
  const last = snapshot.steps.at(-1)?.response;
  return {
    context: {
      usedTokens: snapshot.holdings.total,
      isEstimate: reportedInputTokens(snapshot) === null,
      windowTokens: limits.window.tokens,
      isWindowAssumed: limits.window.source === "assumed",
      reserveTokens: limits.reserveTokens,
    },
    model: model && labelOf(model),
    thinkingLevel: thinkingLevel && labelOf(thinkingLevel),
    // HEAD is no branch: it is what an agent records outside a repository.
    gitBranch: gitBranch && gitBranch !== "HEAD" ? labelOf(gitBranch) : null,
    totals: options.isWhole ? totalsOf(snapshot) : null,
    cost: options.cost ?? null,
    lastResponse: last ? timingOf(last) : null,
    cacheExpiresAt: cacheExpiry(snapshot, options.cache ?? {}),
  };
}
