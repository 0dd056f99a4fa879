import type { ContextReport, Misreport, ReserveSource } from "@brimful/protocol";
import { counted, formatExactTokens, formatTokens } from "./format.ts";
import { type Fullness, freeTokens } from "./fullness.ts";

export const RESERVE_LABEL = "Compaction reserve";

export const reserveLabel = (source: ReserveSource | null) =>
  source === "assumed" ? `${RESERVE_LABEL} (assumed)` : RESERVE_LABEL;

/** "32.8K until compaction", with "about" before it where that rests on a guess. */
export function describeRoom(fullness: Fullness, format = formatTokens): string {
  const { used, size, compactsAt, isAssumed } = fullness;
  const about = isAssumed ? "about " : "";
  if (used > size) return `${about}${format(used - size)} over the window`;
  const free = freeTokens(fullness);
  if (compactsAt === null) return `${about}${format(free)} free`;
  return free === 0 ? `compaction is ${about}due` : `${about}${format(free)} until compaction`;
}

/** The same, to stand on a line of its own. */
export const roomSentence = (fullness: Fullness) =>
  describeRoom(fullness).replace(/^./, (first) => first.toUpperCase());

const MISREPORTS: Record<Misreport, string> = {
  summed: "which sums several passes of the model",
  "cache-twice": "which counts the cached tokens twice",
  "uncached-only": "which is far below the recorded content and seems to leave out what it had cached",
};

/** A sentence for each way in which the total is not the provider's figure. */
export function describeAdjustments({ misreport, leavingTokens }: ContextReport["diagnostics"]): string[] {
  return [
    misreport &&
      `The provider stated ${formatExactTokens(misreport.statedTokens)} for the last request, ${MISREPORTS[misreport.kind]}. The total is Brimful's correction.`,
    leavingTokens &&
      `The total leaves out ~${formatTokens(leavingTokens)} that the next request will not send, such as earlier thinking.`,
  ].filter((sentence) => typeof sentence === "string");
}

export const describeDamage = (lines: number) =>
  `${counted(lines, "damaged line was", "damaged lines were")} skipped.`;
