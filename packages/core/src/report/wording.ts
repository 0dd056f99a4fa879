import type { ReserveSource } from "@brimful/protocol";
import { counted, formatTokens } from "./format.ts";
import { freeTokens } from "./fullness.ts";

export const RESERVE_LABEL = "Compaction reserve";

export const reserveLabel = (source: ReserveSource | null) =>
  source === "assumed" ? `${RESERVE_LABEL} (assumed)` : RESERVE_LABEL;

/** "32.8K until compaction". Without a reserve, no compaction is known to be coming. */
export function describeRoom(used: number, window: number, reserve: number | null): string {
  if (used > window) return `${formatTokens(used - window)} over the window`;
  const free = freeTokens(used, window, reserve);
  if (!reserve) return `${formatTokens(free)} free`;
  return free === 0 ? "Compaction is due" : `${formatTokens(free)} until compaction`;
}

export const describeDamage = (lines: number) =>
  `${counted(lines, "damaged line was", "damaged lines were")} skipped.`;
