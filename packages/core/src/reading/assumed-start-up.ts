// A start-up cost that is known from outside the transcript. Giving another replaces it.
import type { Snapshot } from "../ledger/ledger.ts";
import type { Digest } from "./digest.ts";

/** A digest whose own requests have shown the start-up cost is returned as it is. */
export function withStartUp(digest: Digest, startUpTokens: number): Digest {
  if (!digest.assumedStartUp) return digest;
  const { recorded } = digest.assumedStartUp;
  const unrecorded = Math.max(0, startUpTokens - recorded);
  const usedTokens = digest.usedTokens + unrecorded - digest.assumedStartUp.unrecorded;
  return { ...digest, usedTokens, forecastTokens: usedTokens, assumedStartUp: { recorded, unrecorded } };
}

/** The snapshot with the start-up cost that its digest was given. */
export function withStartUpOf(snapshot: Snapshot, { assumedStartUp }: Digest): Snapshot {
  const change = assumedStartUp ? assumedStartUp.unrecorded - snapshot.holdings.totals.unrecorded : 0;
  if (change === 0) return snapshot;
  const holdings = snapshot.holdings.copy();
  holdings.adjust("unrecorded", change);
  return { ...snapshot, holdings };
}
