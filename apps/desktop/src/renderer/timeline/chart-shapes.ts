import { sumOf } from "@brimful/core";
import { TIMELINE_LAYERS, type TimelineChart, type TimelineLayer } from "@brimful/core/answers";
import type { TimelineMark } from "@brimful/core/timeline";

/** Marks of one kind that are closer together than this share of the chart are drawn once. */
const MARK_GAP = 1 / 150;

export interface ChartShapes {
  /** The tokens at the top of the chart. */
  top: number;
  /** Paths in a box of 1 by 1, to be drawn in order: each is the whole stack up to its category. */
  areas: { key: TimelineLayer; label: string; path: string }[];
  ticks: number[];
  /** Null where it would flatten the session, which is still far below it. */
  compactionLine: number | null;
  marks: TimelineMark[];
}

const totalOf = (sizes: readonly number[]) => sumOf(sizes, Number);

function ticksUpTo(top: number): number[] {
  const power = 10 ** Math.floor(Math.log10(top / 5));
  const step = ([1, 2, 5].find((each) => top / (each * power) < 6) ?? 10) * power;
  return Array.from({ length: Math.floor(top / step) + 1 }, (_, index) => index * step);
}

function spacedMarks(marks: readonly TimelineMark[], requests: number): TimelineMark[] {
  const last = new Map<TimelineMark["type"], number>();
  return marks.filter(({ type, request }) => {
    const isApart = request - (last.get(type) ?? Number.NEGATIVE_INFINITY) > requests * MARK_GAP;
    if (isApart) last.set(type, request);
    return isApart;
  });
}

export function chartShapes({ requests, columns, marks, compactsAt }: TimelineChart): ChartShapes {
  const peak = Math.max(100, ...columns.map(totalOf));
  const compactionLine = compactsAt !== null && compactsAt < peak * 3 ? compactsAt : null;
  const top = Math.max(peak, compactionLine ?? 0) * 1.1;
  const areas = TIMELINE_LAYERS.flatMap(({ key, label }, layer) => {
    if (!columns.some((column) => column[layer])) return [];
    const steps = columns.map((column, index) => {
      const height = totalOf(column.slice(0, layer + 1)) / top;
      return `V${(1 - height).toFixed(4)}H${((index + 1) / columns.length).toFixed(5)}`;
    });
    return { key, label, path: `M0 1${steps.join("")}V1Z` };
  });
  return {
    top,
    areas: areas.reverse(),
    ticks: ticksUpTo(top),
    compactionLine,
    marks: spacedMarks(marks, requests),
  };
}
