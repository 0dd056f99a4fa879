import { BREAKDOWN_KEYS, type BreakdownKey } from "@brimful/protocol";
import { sumOf } from "../ledger/apportion.ts";
import type { CategoryTotals } from "../ledger/holdings.ts";
import type { Step } from "../ledger/replay.ts";
import { BREAKDOWN_LABELS, CATEGORIES } from "../report/categories.ts";
import { breakdownOf } from "../report/report.ts";

/** The conversation is most of any long session, so its largest parts are drawn apart from the rest. */
const PARTS = ["thinking", "toolCalls", "toolOutput"] as const;

export type TimelineLayer = BreakdownKey | (typeof PARTS)[number];

/** From the bottom up. */
export const TIMELINE_LAYERS: readonly { key: TimelineLayer; label: string }[] = [
  ...BREAKDOWN_KEYS.map((key) => ({
    key,
    label: key === "conversation" ? "Messages and other" : BREAKDOWN_LABELS[key],
  })),
  ...PARTS.map((key) => ({ key, label: CATEGORIES[key].label })),
];

function layerSizes(totals: CategoryTotals): number[] {
  const breakdown = breakdownOf(totals);
  const parts = PARTS.map((key) => totals[key]);
  breakdown.conversation -= sumOf(parts, Number);
  return [...BREAKDOWN_KEYS.map((key) => breakdown[key]), ...parts];
}

/** About one for each pixel. More requests than this share columns. */
export const MOST_COLUMNS = 800;

/** A column stands for its largest request, so that no peak is lost. */
export function timelineColumns(steps: readonly Step[]): number[][] {
  const count = Math.min(steps.length, MOST_COLUMNS);
  const firstIn = (column: number) => Math.floor((column * steps.length) / count);
  const sizeOf = ({ response }: Step) => response.usage.inputTokens;
  return Array.from({ length: count }, (_, column) => {
    const own = steps.slice(firstIn(column), firstIn(column + 1));
    return layerSizes(own.reduce((most, step) => (sizeOf(step) > sizeOf(most) ? step : most)).totals);
  });
}
