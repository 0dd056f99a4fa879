import { addEvidence, type ContextSource, wantsRecentUses } from "@brimful/core/commands";
import type { RecentUses } from "@brimful/core/findings";
import type { ContextReport } from "@brimful/protocol";
import type { Environment } from "@brimful/transcripts";
import type { ListPrices } from "../cost/index.ts";
import { recentUses } from "../findings/recent-uses.ts";
import type { Publisher } from "../publishing/publisher.ts";

const gathered = new WeakMap<Publisher, RecentUses>();

/** Other sessions are read once, and nobody waits for it: a new revision makes the page ask again. */
function knownUses(publisher: Publisher, session: ContextReport["session"], env: Environment): RecentUses {
  if (!gathered.has(publisher)) {
    gathered.set(publisher, []);
    void recentUses(session, env)
      .catch(() => [])
      .then((uses) => {
        gathered.set(publisher, uses);
        if (uses.length > 0) publisher.setPhase(publisher.phase);
      });
  }
  return gathered.get(publisher) ?? [];
}

export function withKnownEvidence(
  source: ContextSource,
  publisher: Publisher,
  priceOf: ListPrices,
  env: Environment,
): ContextSource {
  const uses = wantsRecentUses(source) ? knownUses(publisher, source.report.session, env) : [];
  return addEvidence(source, { priceOf, recentUses: uses });
}
