import { formatListPrice } from "../footer/wording.ts";
import { formatTokens } from "../report/format.ts";
import { labelOf } from "../report/plain-text.ts";
import { describeCause } from "./cache-breaks.ts";
import { describeForecast } from "./forecast.ts";
import type { Timeline, TimelineMark } from "./timeline.ts";

export const MARK_LABELS: Record<TimelineMark["type"], string> = {
  compaction: "Compaction",
  model: "Model switch",
  "cache-break": "Cache break",
};

export function describeMark(mark: TimelineMark): string {
  if (mark.type === "compaction") return `Compacted from ${formatTokens(mark.beforeTokens)}`;
  if (mark.type === "model") return `Switched to ${labelOf(mark.to ?? "another model")}`;
  const cost = mark.cost ? ` (${formatListPrice(mark.cost)})` : "";
  return `Paid again for ${formatTokens(mark.repaidTokens)}${cost}: ${describeCause(mark)}`;
}

/** "about 12 turns until compaction", once there is enough history. */
export function forecastFacts({ forecast, compactsAt }: Pick<Timeline, "forecast" | "compactsAt">): string[] {
  const left = describeForecast(forecast);
  return left === null ? [] : [`${left} until ${compactsAt === null ? "the window is full" : "compaction"}`];
}
