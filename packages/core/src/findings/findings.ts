import type { Finding } from "@brimful/protocol";
import type { Reading } from "../reading/reading.ts";
import type { PriceOf } from "../timeline/cache-breaks.ts";
import { cacheDraft, wouldLongCacheHelp } from "./cache.ts";
import { tokensIn } from "./draft.ts";
import { heldDrafts } from "./held.ts";
import { type RecentUses, unusedDrafts } from "./unused.ts";

/** Evidence that is slow to gather. It adds detail, and never changes which findings there are. */
export interface FindingEvidence {
  recentUses?: RecentUses;
  priceOf?: PriceOf | undefined;
}

/** At most one of each kind, with the most tokens to win back first. */
export function findingsOf(reading: Reading, { recentUses = [], priceOf }: FindingEvidence = {}): Finding[] {
  return [...unusedDrafts(reading, recentUses), ...heldDrafts(reading), cacheDraft(reading.snapshot, priceOf)]
    .filter(({ parts }) => parts.length > 0)
    .map(({ kind, ...draft }) => {
      const { remedies } = reading.agent;
      const usual = remedies?.[kind] ?? "See the agent's own documentation.";
      const longCache = wouldLongCacheHelp(draft, reading) ? remedies?.longCache : undefined;
      const remedy = longCache ? `${usual} ${longCache}` : usual;
      return { kind, tokens: tokensIn(draft.parts), ...draft, remedy };
    })
    .sort((a, b) => b.tokens - a.tokens);
}
