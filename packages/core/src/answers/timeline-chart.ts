import type { Snapshot } from "../ledger/ledger.ts";
import type { Limits } from "../report/limits.ts";
import type { PriceOf } from "../timeline/cache-breaks.ts";
import {
  largestJumps,
  pointOf,
  type Timeline,
  type TimelinePoint,
  timelineOutline,
  timelineSteps,
} from "../timeline/timeline.ts";
import { timelineColumns } from "./timeline-layers.ts";

/** A timeline with no more for each request than its chart needs. */
export interface TimelineChart extends Omit<Timeline, "points"> {
  requests: number;
  /** From left to right, each with its figures in the order of `TIMELINE_LAYERS`. */
  columns: number[][];
  /** The requests that added most, largest first. */
  jumps: TimelinePoint[];
}

export function timelineChart(snapshot: Snapshot, limits: Limits, priceOf?: PriceOf): TimelineChart {
  const steps = timelineSteps(snapshot);
  return {
    ...timelineOutline(snapshot, steps, limits, priceOf),
    requests: steps.length,
    columns: timelineColumns(snapshot.steps.slice(0, steps.length)),
    jumps: largestJumps(steps).map((step) => pointOf(snapshot, step)),
  };
}
