import { setTimeout as sleep } from "node:timers/promises";
import { buildReport, type Compaction, plainText, type SessionState } from "@brimful/core";
import {
  type ItemSummary,
  type TimelineChart,
  timelineColumns,
  type ViewResults,
} from "@brimful/core/answers";
import { compactionReceipts, type Receipt } from "@brimful/core/compactions";
import { buildTimeline, type Timeline, type TimelinePoint } from "@brimful/core/timeline";
import type { ContextReport } from "@brimful/protocol";
import { type Environment, homeOf } from "@brimful/transcripts";
import { loadListPrices } from "../cost/index.ts";
import type { Reading } from "../publishing/live-count.ts";
import type { Publisher } from "../publishing/publisher.ts";
import { stateAt } from "../read-session.ts";
import { pathShortener, withShortPaths } from "./short-paths.ts";

const MOST_JUMPS = 8;

function readingOf({ latest }: Publisher): Reading {
  if (!latest) throw new Error("The transcript has not been read yet.");
  return latest;
}

function shortened(items: readonly ItemSummary[], state: SessionState, env: Environment): ItemSummary[] {
  const shorten = pathShortener(state, homeOf(env));
  return items.map((item) => ({ ...item, excerpt: shorten(item.excerpt ?? "") }));
}

/** By session: the timeline that its chart shows, and how long that took to build. */
const timelines = new WeakMap<Publisher, { timeline: Timeline; buildMs: number }>();

/** A timeline goes through the whole history. It gets a tenth of the time at most, so the meter stays live. */
const REST_FACTOR = 9;

const shownPoint = (point: TimelinePoint, state: SessionState, env: Environment) => ({
  ...point,
  added: shortened(point.added, state, env),
});

export async function answerTimeline(publisher: Publisher, env: Environment): Promise<TimelineChart> {
  const priceOf = await loadListPrices();
  await sleep((timelines.get(publisher)?.buildMs ?? 0) * REST_FACTOR);
  const { state } = readingOf(publisher);
  const began = performance.now();
  const timeline = buildTimeline(state.snapshot, state.limits, priceOf);
  timelines.set(publisher, { timeline, buildMs: performance.now() - began });
  const { points, ...rest } = timeline;
  const growthOf = ({ growth }: TimelinePoint) => growth ?? 0;
  const jumps = points.filter((point) => growthOf(point) > 0).sort((a, b) => growthOf(b) - growthOf(a));
  return {
    ...rest,
    requests: points.length,
    columns: timelineColumns(state.snapshot.steps.slice(0, points.length)),
    jumps: jumps.slice(0, MOST_JUMPS).map((point) => shownPoint(point, state, env)),
  };
}

export function answerRequest(publisher: Publisher, request: number, env: Environment) {
  const point = timelines.get(publisher)?.timeline.points[request - 1];
  return { point: point ? shownPoint(point, readingOf(publisher).state, env) : null };
}

export function answerReportAt(publisher: Publisher, request: number, env: Environment): ContextReport {
  const { state, source } = readingOf(publisher);
  return withShortPaths(buildReport(stateAt(source, state, request)), pathShortener(state, homeOf(env)));
}

/** Once a request has followed the last compaction, the receipts stand until the next one. */
const settledReceipts = new WeakMap<readonly Compaction[], Receipt[]>();

export function answerReceipt(
  publisher: Publisher,
  number: number,
  env: Environment,
): ViewResults["_brimful/receipt"] {
  const { state, source } = readingOf(publisher);
  const { agent, snapshot } = state;
  const receipts =
    settledReceipts.get(snapshot.pastCompactions) ??
    compactionReceipts({ agent, snapshot, home: homeOf(env), blocksOf: (items) => source.blocksOf(items) });
  if (!snapshot.isCompacted) settledReceipts.set(snapshot.pastCompactions, receipts);
  const receipt = receipts[number - 1];
  return { receipt: receipt ? { ...receipt, reattached: shortened(receipt.reattached, state, env) } : null };
}

export function answerTexts(publisher: Publisher, ids: readonly number[]): ViewResults["_brimful/texts"] {
  const { source } = readingOf(publisher);
  const items = ids.flatMap((id) => source.transcript.ledger.items[id] ?? []);
  return { texts: source.blocksOf(items).flatMap((block) => (block?.text ? plainText(block.text) : [])) };
}
