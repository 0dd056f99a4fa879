/** The parts of the line, in their usual order. Users name them, so a name is a contract. */
export const PART_NAMES = [
  "bar",
  "percent",
  "size",
  "compaction",
  "model",
  "thinking",
  "branch",
  "tokens",
  "cost",
  "duration",
  "speed",
  "5h",
  "week",
  "cache",
] as const;

export type PartName = (typeof PART_NAMES)[number];

/** Names that stand for several parts. */
export const PART_SETS = new Map<string, readonly PartName[]>([
  ["meter", ["bar", "percent", "size", "compaction"]],
  ["limits", ["5h", "week"]],
]);
