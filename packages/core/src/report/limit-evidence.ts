import type { Digest } from "../reading/digest.ts";

/** What one session has shown of its agent's limits. */
export interface LimitEvidence {
  /** The largest request that the model accepted. */
  reachedTokens: number;
  /** The largest that the agent went on from without compacting. */
  passedTokens: number;
  /** The size at which the agent compacted of its own accord. */
  compactedAt: number | null;
  /** The window that the agent said it works within. */
  window: number | null;
}

export interface WeighedEvidence extends LimitEvidence {
  /** Whether `compactedAt` is from the session itself. */
  isOwn: boolean;
}

/** An agent compacts at sizes that differ by up to about this factor, as steps differ in size. */
export const COMPACTION_SPREAD = 1.1;

/** A window that the session itself states is not among it, as that is more than evidence. */
export function evidenceOf(
  session: Pick<Digest, "facts" | "peakTokens" | "reportedInputTokens">,
): LimitEvidence {
  const { autoCompactedAt, passedTokens, passedEarlier } = session.facts;
  const passed = Math.max(passedTokens, passedEarlier);
  // An automatic compaction is newer than the peak, and shows what the session runs at now.
  const latest = autoCompactedAt === null ? session.peakTokens : (session.reportedInputTokens ?? 0);
  return {
    reachedTokens: Math.max(passed, latest),
    passedTokens: passed,
    compactedAt: autoCompactedAt,
    window: null,
  };
}

/** The first limit that nothing newer has gone past, with all that came since. `siblings` are newest first. */
export function weighEvidence(own: LimitEvidence, siblings: readonly LimitEvidence[]): WeighedEvidence {
  let [reachedTokens, passedTokens] = [0, 0];
  for (const each of [own, ...siblings]) {
    const limit = each.compactedAt ?? each.window;
    // A stated window is newer than its own session's sizes.
    if (each.window === null) {
      reachedTokens = Math.max(reachedTokens, each.reachedTokens);
      passedTokens = Math.max(passedTokens, each.passedTokens);
    }
    if (limit !== null && limit > passedTokens && limit * COMPACTION_SPREAD >= reachedTokens)
      return { ...each, reachedTokens, passedTokens, isOwn: each === own };
  }
  return { reachedTokens, passedTokens, compactedAt: null, window: null, isOwn: true };
}
