import type { CacheBreak, ContextBreakdown } from "@brimful/protocol";
import { sumOf } from "../ledger/apportion.ts";
import type { Holding } from "../ledger/holdings.ts";
import type { Snapshot } from "../ledger/ledger.ts";
import type { Step } from "../ledger/tally.ts";
import { freeTokens } from "../report/fullness.ts";
import { type ItemSummary, summariseItem } from "../report/item-summary.ts";
import type { Limits } from "../report/limits.ts";
import { breakdownOf } from "../report/report.ts";
import { cacheBreaks, type PriceOf } from "./cache-breaks.ts";
import { type Forecast, forecastOf } from "./forecast.ts";

/** One request, as it was sent. */
export interface TimelinePoint {
  /** Counting from 1, as `Ledger.snapshotAt` does. */
  request: number;
  /** How many prompts the user had sent. */
  turn: number;
  /** Milliseconds since the epoch. */
  at: number | null;
  tokens: number;
  breakdown: ContextBreakdown;
  /** Over the request before. Null for the first, and after a compaction or a model switch. */
  growth: number | null;
  /** How many items were new in it, and the largest of them. */
  addedItems: number;
  added: ItemSummary[];
}

/** `request` is the first one after it. For a compaction, that may not have been sent yet. */
export type TimelineMark =
  | { type: "compaction"; request: number; beforeTokens: number }
  | { type: "model"; request: number; from: string | null; to: string | null }
  | ({ type: "cache-break" } & CacheBreak);

export interface Timeline {
  points: TimelinePoint[];
  /** In order. */
  marks: TimelineMark[];
  windowTokens: number | null;
  /** The size at which the agent compacts. Null where it does not, or the window is unknown. */
  compactsAt: number | null;
  forecast: Forecast;
}

const MOST_ADDED = 3;

function pointsOf(
  { changes, steps, costs, facts }: Snapshot,
  restarts: ReadonlySet<number>,
): TimelinePoint[] {
  const points: TimelinePoint[] = [];
  let added: Holding[] = [];
  let turn = 0;
  for (const change of changes) {
    if (change.type === "compaction") added = [];
    const cost = change.type === "item" ? costs[change.item.id] : undefined;
    if (cost) added.push(cost);
    const step = steps[points.length];
    if (change.type !== "response" || change.response !== step?.response) continue;
    if (added.some(({ item }) => item.category === "userInput" && !item.isCopy)) turn++;
    const { usage, startedAt, endedAt } = step.response;
    const request = points.length + 1;
    const before = restarts.has(request) ? undefined : points.at(-1);
    points.push({
      request,
      turn,
      at: startedAt ?? endedAt,
      tokens: usage.inputTokens,
      breakdown: breakdownOf(step.totals),
      growth: before ? usage.inputTokens - before.tokens : null,
      addedItems: added.length,
      added: added
        .sort((a, b) => b.tokens - a.tokens)
        .slice(0, MOST_ADDED)
        .map((holding) => summariseItem(holding, facts.cwd)),
    });
    added = [];
  }
  return points;
}

function modelSwitches(steps: readonly Step[]): TimelineMark[] {
  return steps.flatMap(({ response: { model: to } }, at) => {
    const from = steps[at - 1]?.response.model;
    return from === undefined || from === to ? [] : { type: "model", request: at + 1, from, to };
  });
}

export function buildTimeline(
  snapshot: Snapshot,
  { window, reserveTokens }: Pick<Limits, "window" | "reserveTokens">,
  priceOf?: PriceOf,
): Timeline {
  const restarts = [
    ...snapshot.pastCompactions.map(({ requests, totals }): TimelineMark => {
      return {
        type: "compaction",
        request: requests + 1,
        beforeTokens: sumOf(Object.values(totals), Number),
      };
    }),
    ...modelSwitches(snapshot.steps),
  ];
  const breaks = cacheBreaks(snapshot, priceOf).map(
    (each): TimelineMark => ({ type: "cache-break", ...each }),
  );
  const points = pointsOf(snapshot, new Set(restarts.map(({ request }) => request)));
  const size = window.tokens;
  return {
    points,
    marks: [...restarts, ...breaks].sort((a, b) => a.request - b.request),
    windowTokens: size,
    compactsAt: size === null || !reserveTokens ? null : size - reserveTokens,
    forecast: forecastOf(
      points,
      size === null ? null : freeTokens(snapshot.holdings.total, size, reserveTokens),
    ),
  };
}
