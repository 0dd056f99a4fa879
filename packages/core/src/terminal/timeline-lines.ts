import { BREAKDOWN_KEYS, type BreakdownKey } from "@brimful/protocol";
import type { TimelineView } from "../commands/analysis-views.ts";
import { BREAKDOWN_LABELS } from "../report/categories.ts";
import { counted, formatGrowth, formatRoundTokens, formatTokens } from "../report/format.ts";
import { largestJumps, type Timeline, type TimelineMark, type TimelinePoint } from "../timeline/timeline.ts";
import { describeMark, forecastFacts, MARK_LABELS } from "../timeline/wording.ts";
import { headingLines, itemName, noteLines, spaced, styled } from "./phrases.ts";
import { markOf } from "./report-lines.ts";
import { paint, type Style, type Terminal } from "./style.ts";
import { type Cell, tableLines, wrapText } from "./table.ts";

const CHART = { rows: 12, axis: 6, widestRequest: 4 };
const MOST_BREAKS = 5;
const EIGHTHS = " ▁▂▃▄▅▆▇█";

/** Where a column has several, the first of these is shown. */
const MARKS: Record<TimelineMark["type"], { sign: string; style: Style; label: string }> = {
  compaction: { sign: "c", style: "green", label: MARK_LABELS.compaction },
  model: { sign: "m", style: "subagents", label: MARK_LABELS.model },
  "cache-break": { sign: "!", style: "amber", label: MARK_LABELS["cache-break"] },
};

function keyAt({ breakdown }: TimelinePoint, height: number): BreakdownKey {
  let below = 0;
  const reaches = (key: BreakdownKey) => {
    below += breakdown[key];
    return below >= height;
  };
  return BREAKDOWN_KEYS.find(reaches) ?? "conversation";
}

function chartLines({ points, marks, compactsAt }: Timeline, terminal: Terminal): string[] {
  const count = Math.max(1, Math.min(terminal.width - CHART.axis, points.length * CHART.widestRequest));
  const firstIn = (column: number) => Math.floor((column * points.length) / count);
  // A column stands for its largest request, so that no peak is lost.
  const columns = Array.from({ length: count }, (_, column) =>
    points
      .slice(firstIn(column), Math.max(firstIn(column) + 1, firstIn(column + 1)))
      .reduce((most, point) => (point.tokens > most.tokens ? point : most)),
  );
  const peak = Math.max(...columns.map((point) => point.tokens));
  // A line far above the session would flatten it.
  const line = compactsAt !== null && compactsAt < peak * 2 ? compactsAt : null;
  const unit = Math.max(peak, line ?? 0) / CHART.rows;
  const lineRow = line === null ? null : Math.min(CHART.rows, Math.ceil(line / unit)) - 1;
  const drawn = new Set<BreakdownKey>();
  const rows = Array.from({ length: CHART.rows }, (_, fromTop) => {
    const row = CHART.rows - 1 - fromTop;
    const cells = columns.map((point) => {
      const filled = Math.min(1, point.tokens / unit - row);
      if (filled < (terminal.hasColour ? 1 / 16 : 1 / 2))
        return row === lineRow ? paint("┄", "dim", terminal) : " ";
      const key = keyAt(point, (row + filled / 2) * unit);
      drawn.add(key);
      return paint(markOf(key, EIGHTHS.charAt(Math.round(filled * 8)), terminal), key, terminal);
    });
    const size = row === lineRow ? line : row % 3 === 2 ? Math.round((row + 1) * unit) : null;
    const label = (size === null ? "" : formatRoundTokens(size)).padStart(CHART.axis - 1);
    return `${paint(label, "dim", terminal)} ${cells.join("")}`.trimEnd();
  });
  const signs = columns.map(() => " ");
  const kinds = Object.entries(MARKS).filter(([type]) => marks.some((mark) => mark.type === type));
  for (const [type, { sign, style }] of kinds.toReversed()) {
    for (const { request } of marks.filter((mark) => mark.type === type))
      signs[Math.min(count - 1, Math.floor(((request - 1) * count) / points.length))] = paint(
        sign,
        style,
        terminal,
      );
  }
  const last = points.length > 1 ? String(points.length).padStart(count - 1) : "";
  const margin = " ".repeat(CHART.axis);
  const legend = [
    ...BREAKDOWN_KEYS.filter((key) => drawn.has(key)).map(
      (key) => [markOf(key, "■", terminal), key, BREAKDOWN_LABELS[key]] as const,
    ),
    ...(line === null ? [] : [["┄", "dim", "compacts here"] as const]),
    ...kinds.map(([, { sign, style, label }]) => [sign, style, label.toLowerCase()] as const),
  ].map(([sign, style, label]) => `${paint(sign, style, terminal)} ${label}`.replaceAll(" ", "\u00a0"));
  return [
    ...rows,
    ...(marks.length > 0 ? [(margin + signs.join("")).trimEnd()] : []),
    margin + paint(`1${last}`, "dim", terminal),
    ...wrapText(legend.join("  "), terminal.width - CHART.axis).map(
      (text) => margin + text.trim().replaceAll("\u00a0", " "),
    ),
  ];
}

/** The requests that added most, the costliest cache breaks, and every other mark. */
function notable({ points, marks }: Timeline): Pick<Timeline, "points" | "marks"> {
  const breaks = marks
    .filter((mark) => mark.type === "cache-break")
    .sort((a, b) => b.repaidTokens - a.repaidTokens);
  const lesser = new Set<TimelineMark>(breaks.slice(MOST_BREAKS));
  return { points: largestJumps(points), marks: marks.filter((mark) => !lesser.has(mark)) };
}

function eventLines({ data, isFull }: TimelineView, terminal: Terminal): string[] {
  const { points, marks } = isFull ? data : notable(data);
  const events: [number, Cell, Cell][] = [
    ...marks.map((mark): [number, Cell, Cell] => {
      const { sign, style } = MARKS[mark.type];
      return [mark.request, styled(sign, style, terminal), describeMark(mark)];
    }),
    ...points.map(({ request, growth, added: [largest] }): [number, Cell, Cell] => {
      return [request, growth === null ? "" : formatGrowth(growth), largest ? itemName(largest) : ""];
    }),
  ];
  if (events.length === 0) return [];
  const rows = events
    .sort((a, b) => a[0] - b[0])
    .map(([request, ...cells]) => {
      const size = data.points[request - 1]?.tokens;
      return [String(request), size === undefined ? "" : formatTokens(size), ...cells];
    });
  const header = ["Request", "Size", "Added", "Largest item, or event"].map((name) =>
    styled(name, "dim", terminal),
  );
  const right = { isRight: true };
  return tableLines([header, ...rows], [right, right, right, { shrinks: true }], terminal.width);
}

export function timelineLines(view: TimelineView, terminal: Terminal, command: string): string[] {
  const { points } = view.data;
  if (points.length === 0) return wrapText("No request has been sent yet.", terminal.width);
  const hints = [
    ...(view.isFull ? [] : [`"${command} timeline full" lists every request.`]),
    `"brimful context --at N" shows the context as request N sent it.`,
  ];
  return spaced(
    headingLines(counted(points.length, "request"), forecastFacts(view.data), terminal),
    chartLines(view.data, terminal),
    eventLines(view, terminal),
    hints.flatMap((hint) => noteLines(hint, terminal)),
  );
}
