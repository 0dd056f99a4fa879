import { formatRoundTokens, formatShare } from "../report/format.ts";
import { freeTokens, fullnessLevel, fullnessOf } from "../report/fullness.ts";
import { describeRoom } from "../report/wording.ts";
import type { Style } from "../terminal/style.ts";
import type { Footer } from "./footer.ts";
import type { PartName } from "./part-names.ts";
import { formatPlanLimit, isNear, type PlanLimit, planLimitStyle } from "./plan-limits.ts";
import {
  type formatCacheCountdown,
  formatCost,
  formatDuration,
  formatSpeed,
  formatTotals,
  LIST_PRICE_NOTE,
} from "./wording.ts";

/** A footer, with what only an agent's status line is told. */
export interface LineFigures extends Footer {
  planLimits?: readonly PlanLimit[];
}

export interface Part {
  name: PartName;
  /** Null for a figure that is unknown. */
  text: string | null;
  /** Replaces the text where the size, which marks an estimate, is not shown. */
  withoutSize?: string;
  style?: Style;
  /** Outlasts the other details in a narrow terminal. */
  isUrgent?: boolean;
}

export const SEPARATOR = " · ";
const BAR_CELLS = 10;
const PERCENT_COLUMNS = `100%${SEPARATOR}`.length;

function meterGroups(context: NonNullable<Footer["context"]>, width: number): Part[][] {
  const { usedTokens, isEstimate, limits } = context;
  const windowTokens = limits.window.tokens;
  const mark = isEstimate ? "~" : "";
  const used = mark + formatRoundTokens(usedTokens);
  if (windowTokens === null) return [[{ name: "percent", text: `${used} tokens` }]];
  const style = fullnessLevel(fullnessOf(usedTokens, limits));
  const filled = Math.min(BAR_CELLS, Math.ceil((usedTokens / windowTokens) * BAR_CELLS - 0.5));
  const percent = formatShare(usedTokens, windowTokens);
  return [
    [
      {
        name: "bar",
        text: "━".repeat(Math.max(filled, Math.sign(usedTokens))).padEnd(BAR_CELLS, "─"),
        style,
      },
      { name: "percent", text: percent, withoutSize: percent.replace(/^(?=\d)/, mark), style },
      {
        name: "size",
        text: `${used}/${formatRoundTokens(windowTokens)}${limits.window.source === "assumed" ? " assumed" : ""}`,
      },
    ],
    [compactionPart(context, width)],
  ];
}

/** Where the phrase would crowd out the percent, it is shortened to "about 33K left". */
function compactionPart(
  { usedTokens, isEstimate, limits }: NonNullable<Footer["context"]>,
  width: number,
): Part {
  const known = fullnessOf(usedTokens, limits);
  const fullness = { ...known, isAssumed: known.isAssumed || isEstimate };
  const free = freeTokens(fullness);
  const short = free === 0 ? "due" : `${formatRoundTokens(free)} left`;
  const phrases = [describeRoom(fullness, formatRoundTokens), (fullness.isAssumed ? "about " : "") + short];
  const text =
    phrases.find((phrase) => phrase.length + PERCENT_COLUMNS <= width) ??
    (fullness.isAssumed ? "~" : "") + short;
  const level = fullnessLevel(fullness);
  return {
    name: "compaction",
    text: text.length <= width ? text : null,
    ...(level !== "green" && { style: level }),
  };
}

function planLimitGroups(limits: readonly PlanLimit[], now: number): Part[][] {
  return limits
    .filter(({ resetsAt }) => resetsAt === null || resetsAt > now)
    .map((limit) => [
      {
        name: limit.period,
        text: formatPlanLimit(limit, now),
        style: planLimitStyle(limit),
        isUrgent: isNear(limit),
      },
    ]);
}

/** What each part says. Parts of one group stand together, with no separator between them. */
export function partGroups(
  figures: LineFigures,
  width: number,
  now: number,
  formatCache: typeof formatCacheCountdown,
): Part[][] {
  const { context, thinkingLevel, totals, cost, lastResponse, cacheExpiresAt } = figures;
  const speed = lastResponse?.tokensPerSecond ?? null;
  const cache = cacheExpiresAt === null ? null : formatCache(cacheExpiresAt, now);
  return [
    ...(context ? meterGroups(context, width) : []),
    [
      { name: "model", text: figures.model },
      { name: "thinking", text: thinkingLevel === "off" ? "no thinking" : thinkingLevel, style: "dim" },
    ],
    [{ name: "branch", text: figures.gitBranch, style: "dim" }],
    [{ name: "tokens", text: totals && formatTotals(totals), style: "dim" }],
    [
      {
        name: "cost",
        text: cost && formatCost(cost) + (cost.isListPrice ? ` ${LIST_PRICE_NOTE}` : ""),
        style: "dim",
      },
    ],
    [
      { name: "duration", text: lastResponse && formatDuration(lastResponse.durationMs), style: "dim" },
      { name: "speed", text: speed === null ? null : formatSpeed(speed), style: "dim" },
    ],
    ...planLimitGroups(figures.planLimits ?? [], now),
    [{ name: "cache", text: cache, style: (cacheExpiresAt ?? 0) > now ? "dim" : "amber" }],
  ];
}
