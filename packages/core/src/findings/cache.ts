import { LONG_CACHE_MS } from "../footer/cache.ts";
import { sumOf } from "../ledger/apportion.ts";
import type { Snapshot } from "../ledger/ledger.ts";
import type { Overview } from "../reading/reading.ts";
import { counted, formatTokens } from "../report/format.ts";
import { cacheBreaks, describeCause, type PriceOf } from "../timeline/cache-breaks.ts";
import type { Draft } from "./draft.ts";

/** Fewer than this cost a few tens of cents at most. */
const LEAST_REPAID = 50_000;

/** Only a cache that is short, and may have expired within the hour, would gain by lasting longer. */
export function wouldLongCacheHelp({ parts }: Pick<Draft, "parts">, { digest, cache }: Overview): boolean {
  if ((digest.cacheUse?.lifetimeMs ?? cache.lifetimeMs) === LONG_CACHE_MS) return false;
  return parts.some(
    ({ cacheBreak }) =>
      cacheBreak && (cacheBreak.cause ?? "pause") === "pause" && (cacheBreak.pauseMs ?? 0) <= LONG_CACHE_MS,
  );
}

/** Since the last compaction. A break costs money and frees no room, so it claims no tokens. */
export function cacheDraft(snapshot: Snapshot, priceOf: PriceOf | undefined): Draft {
  const after = snapshot.pastCompactions.at(-1)?.requests ?? 0;
  const breaks = cacheBreaks(snapshot, priceOf, after);
  const repaidTokens = sumOf(breaks, (each) => each.repaidTokens);
  const parts = (repaidTokens < LEAST_REPAID ? [] : breaks)
    .sort((a, b) => b.repaidTokens - a.repaidTokens)
    .map((cacheBreak) => {
      const note = describeCause(cacheBreak);
      return { label: `Request ${cacheBreak.request}`, tokens: 0, items: [], note, cacheBreak };
    });
  const isPriced = breaks.every(({ cost }) => cost !== null);
  return {
    kind: "cache-break",
    title: `${counted(breaks.length, "cache break")} paid again for ${formatTokens(repaidTokens)} tokens`,
    parts,
    repaidTokens,
    cost: isPriced ? sumOf(breaks, ({ cost }) => cost ?? 0) : null,
  };
}
