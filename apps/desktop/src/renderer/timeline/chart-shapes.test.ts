import type { TimelineChart } from "@brimful/core/answers";
import { expect, test } from "vitest";
import { chartShapes, MOST_COLUMNS } from "./chart-shapes.ts";

function chart(conversation: number[], fields: Partial<TimelineChart> = {}): TimelineChart {
  const sizes = conversation.map((tokens) => [1000, 0, 0, 0, 0, 0, tokens]);
  const forecast = { turns: null, requests: null };
  return { sizes, marks: [], jumps: [], windowTokens: null, compactsAt: null, forecast, ...fields };
}

test("5,000 requests share columns, and a lone peak still sets the scale", () => {
  const { areas, top } = chartShapes(
    chart(Array.from({ length: 5000 }, (_, at) => (at === 2503 ? 99_000 : 10))),
  );
  expect(areas.map(({ key }) => key)).toEqual(["conversation", "systemPrompt"]);
  expect(areas[0]?.path.match(/H/g)).toHaveLength(MOST_COLUMNS);
  expect(top).toBeCloseTo(110_000);
});

test("the compaction line is drawn unless it would flatten the session", () => {
  expect(chartShapes(chart([79_000], { compactsAt: 167_000 }))).toMatchObject({
    compactionLine: 167_000,
    ticks: [0, 50_000, 100_000, 150_000],
  });
  expect(chartShapes(chart([79_000], { compactsAt: 967_000 })).compactionLine).toBeNull();
});

test("crowded marks of one kind are drawn once, and do not hide another kind", () => {
  const marks: TimelineChart["marks"] = [
    { type: "compaction", request: 100, beforeTokens: 1 },
    { type: "model", request: 101, from: "a", to: "b" },
    { type: "compaction", request: 102, beforeTokens: 1 },
  ];
  expect(chartShapes(chart(Array(3000).fill(1), { marks })).marks).toEqual(marks.slice(0, 2));
});
