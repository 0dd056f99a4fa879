import { sumOf } from "@brimful/core";
import { timelineChart } from "@brimful/core/answers";
import { compactionReceipts } from "@brimful/core/compactions";
import { buildTimeline, describeForecast, timelinePoint } from "@brimful/core/timeline";
import {
  ClaudeBuilder,
  CodexBuilder,
  codexMessage,
  PiBuilder,
  type TranscriptBuilder,
} from "@brimful/transcripts/testing";
import { describe, expect, test } from "vitest";
import { lines, numbered, Work } from "./work.ts";

const LIMITS = {
  window: { tokens: 200_000, source: "agent" },
  compactsAt: 170_000,
  compactionSource: "agent",
} as const;
const timelineOf = (work: Work<TranscriptBuilder>) => buildTimeline(work.source().snapshot, LIMITS);

function turns(count: number, growth: number, work = new Work(new ClaudeBuilder()).reply()) {
  for (let turn = 0; turn < count; turn++) {
    work.size += growth - 20;
    work.do((builder) => builder.user("More")).reply();
  }
  return work;
}

function compacted<Builder extends TranscriptBuilder>(
  work: Work<Builder>,
  compact: (builder: Builder) => unknown,
) {
  work.size = 11_000;
  return work.do(compact);
}

describe("the timeline", () => {
  test("gives the chart its eight largest steps, and any one point, as the whole has them", () => {
    const work = new Work(new ClaudeBuilder()).reply();
    for (const growth of [300, 900, 100, 900, 500, 200, 700, 400, 600, 800]) turns(1, growth, work);
    const { snapshot } = work.source();
    const { points, ...outline } = buildTimeline(snapshot, LIMITS);
    const chart = timelineChart(snapshot, LIMITS);
    expect(chart).toMatchObject({ ...outline, requests: 11 });
    expect(chart.jumps).toEqual([3, 5, 11, 8, 10, 6, 9, 2].map((request) => points[request - 1]));
    expect([timelinePoint(snapshot, 4), timelinePoint(snapshot, 12)]).toEqual([points[3], null]);
  });

  test("has a point for each request, which sums to its size and names what it added", () => {
    const work = new Work(new ClaudeBuilder()).call("Read", { file_path: "/a.ts" }, numbered(1, 200)).reply();
    const { points, compactsAt } = timelineOf(work);
    expect(compactsAt).toBe(170_000);
    expect(points.map(({ breakdown }) => sumOf(Object.values(breakdown), Number))).toEqual(
      points.map(({ tokens }) => tokens),
    );
    expect(points).toMatchObject([
      { request: 1, turn: 1, tokens: 10_000, growth: null },
      {
        request: 2,
        turn: 1,
        growth: work.size - 10_020,
        added: [{ category: "toolOutput", excerpt: "/a.ts" }, { category: "toolCalls" }],
      },
    ]);
  });

  test("marks compactions, model switches and cache breaks at the request that follows", () => {
    const work = turns(1, 50_000).reply({ text: "Hello.", model: "claude-sonnet-4-6", cached: 0 });
    const { marks } = timelineOf(compacted(work, (builder) => builder.compaction("Summary")));
    expect(marks).toMatchObject([
      { type: "model", request: 3, to: "claude-sonnet-4-6" },
      { type: "cache-break", request: 3, cause: "model" },
      { type: "compaction", request: 4, beforeTokens: 60_040 },
    ]);
  });

  test("forecasts only once there is enough history, and from recent growth", () => {
    expect(describeForecast(timelineOf(turns(4, 10_000)).forecast)).toBeNull();
    expect(describeForecast(timelineOf(turns(5, 10_000)).forecast)).toBe("about 11 turns");
    expect(timelineOf(turns(10, 1000, turns(5, 10_000))).forecast.turns).toBe(100);
  });

  test("a compaction's fall is not growth", () => {
    const work = compacted(turns(6, 10_000), (builder) => builder.compaction("Summary")).reply();
    expect(timelineOf(work).forecast.turns).toBe(16);
  });

  test("one long turn is forecast in requests", () => {
    const work = new Work(new ClaudeBuilder());
    for (let call = 0; call < 12; call++) work.call("Bash", { command: "make" }, lines(1, 400));
    expect(describeForecast(timelineOf(work).forecast)).toMatch(/^about 2\d requests$/);
  });
});

describe("a compaction's receipt", () => {
  const long = `Never prune in frost. ${lines(1, 20)}`;
  const claude = () =>
    compacted(
      new Work(new ClaudeBuilder())
        .call("Read", { file_path: "/a.ts" }, numbered(1, 400))
        .do((builder) => builder.user(long))
        .reply(),
      (builder) =>
        builder
          .compaction("We counted.")
          .attachment({ type: "file", filename: "/a.ts", content: { file: { content: "a" } } }),
    );

  test("says what was dropped and re-attached, and its rows sum to the sizes", () => {
    const [receipt] = compactionReceipts(
      claude()
        .do((builder) => builder.user("Go on"))
        .reply()
        .source(),
    );
    expect(receipt).toMatchObject({
      afterRequest: 2,
      after: { tokens: 11_000, isReported: true },
      droppedMessages: [{ excerpt: "Count the pears" }, { excerpt: expect.stringMatching(/^Never prune/) }],
      keptMessages: 0,
      summary: { excerpt: "We counted.", isEncrypted: false },
      reattached: [{ label: "Attached files", excerpt: "/a.ts" }],
    });
    const rows = receipt?.rows ?? [];
    expect(sumOf(rows, (row) => row.kept + row.dropped)).toBe(receipt?.before.tokens);
    expect(sumOf(rows, (row) => row.after)).toBe(11_000);
    expect(rows.find(({ category }) => category === "toolOutput")).toMatchObject({ kept: 0, after: 0 });
  });

  test("is an estimate until the next request, and holds whole texts only when asked", () => {
    const [brief] = compactionReceipts(claude().source());
    expect(brief?.after.isReported).toBe(false);
    expect(brief?.droppedMessages[1]).not.toHaveProperty("text");
    expect(compactionReceipts(claude().source(), true)[0]?.droppedMessages[1]?.text).toBe(long);
  });

  test("counts a message that Codex wrote again as kept, and says that its summary is encrypted", () => {
    const work = new Work(new CodexBuilder())
      .reply()
      .do((builder) => builder.user("Keep this"))
      .reply();
    const source = compacted(work, (builder) =>
      builder.compaction("c2VhbGVk", [codexMessage("user", "Keep this")]),
    ).source();
    expect(compactionReceipts(source, true)).toMatchObject([
      {
        droppedMessages: [{ text: "Count the pears" }],
        keptMessages: 1,
        summary: { isEncrypted: true },
        reattached: [],
      },
    ]);
  });

  test("follows what Pi keeps through a second compaction", () => {
    const work = new Work(new PiBuilder()).reply().do((builder) => builder.user("Keep this"));
    const kept = work.builder.leaf ?? "";
    work.reply().do((builder) => builder.compaction("First", kept).compaction("Second"));
    expect(compactionReceipts(work.source())).toMatchObject([
      { droppedMessages: [{ excerpt: "Count the pears" }], keptMessages: 1, summary: { excerpt: "First" } },
      { droppedMessages: [{ excerpt: "Keep this" }], keptMessages: 0, summary: { excerpt: "Second" } },
    ]);
  });
});
