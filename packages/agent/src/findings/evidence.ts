import {
  addEvidence,
  analysisSourceOf,
  type ContextCommand,
  type ContextSource,
  wantsRecentUses,
} from "@brimful/core/commands";

import { cacheBreaks } from "@brimful/core/timeline";
import type { Environment } from "@brimful/transcripts";
import { loadListPrices } from "../cost/list-prices.ts";
import { recentUses } from "./recent-uses.ts";

/**
 * Adds what is too slow for a meter or a plain report, where the command would show it: what cache breaks
 * cost, and how many recent sessions used an unused server or skill.
 */
export async function withEvidence(
  source: ContextSource,
  { words }: Pick<ContextCommand, "words">,
  env: Environment,
): Promise<ContextSource> {
  const analysed = analysisSourceOf(source);
  if (!analysed || !/^(?:findings|timeline)\b/.test(words)) return source;
  const wantsUses = words.startsWith("findings") && wantsRecentUses(source);
  return addEvidence(source, {
    priceOf: cacheBreaks(analysed.snapshot).length > 0 ? await loadListPrices() : undefined,
    recentUses: wantsUses ? await recentUses(source.report.session, env) : [],
  });
}
