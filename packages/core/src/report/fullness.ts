export type FullnessLevel = "green" | "amber" | "orange" | "red";

/** How far along the way to compaction the context is: 1 when compaction is due. */
export function compactionProgress(used: number, window: number, reserve: number | null): number {
  return used / Math.max(1, window - (reserve ?? 0));
}

export function fullnessLevel(used: number, window: number, reserve: number | null): FullnessLevel {
  const progress = compactionProgress(used, window, reserve);
  if (progress >= 0.9) return "red";
  if (progress >= 0.75) return "orange";
  return progress >= 0.5 ? "amber" : "green";
}

export function freeTokens(used: number, window: number, reserve: number | null): number {
  return Math.max(0, window - used - (reserve ?? 0));
}
