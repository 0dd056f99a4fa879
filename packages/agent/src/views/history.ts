import {
  buildReport,
  type Compaction,
  pathShortener,
  plainText,
  type SessionState,
  withShortPaths,
} from "@brimful/core";
import { type ItemSummary, type TimelineChart, timelineChart, type ViewResults } from "@brimful/core/answers";
import { compactionReceipts, type Receipt } from "@brimful/core/compactions";
import { type TimelinePoint, timelinePoint } from "@brimful/core/timeline";
import type { ContextReport } from "@brimful/protocol";
import { type Environment, homeOf } from "@brimful/transcripts";
import { loadListPrices } from "../cost/index.ts";
import type { Reading } from "../publishing/live-count.ts";
import type { Publisher } from "../publishing/publisher.ts";
import { stateAt } from "../read-session.ts";

function readingOf({ latest }: Publisher): Reading {
  if (!latest) throw new Error("The transcript has not been read yet.");
  return latest;
}

function shortened(items: readonly ItemSummary[], state: SessionState, env: Environment): ItemSummary[] {
  const shorten = pathShortener(state, homeOf(env));
  return items.map((item) => ({ ...item, excerpt: shorten(item.excerpt ?? "") }));
}

const shownPoint = (point: TimelinePoint, state: SessionState, env: Environment) => ({
  ...point,
  added: shortened(point.added, state, env),
});

export async function answerTimeline(publisher: Publisher, env: Environment): Promise<TimelineChart> {
  const priceOf = await loadListPrices();
  const { state } = readingOf(publisher);
  const chart = timelineChart(state.snapshot, state.limits, priceOf);
  return { ...chart, jumps: chart.jumps.map((point) => shownPoint(point, state, env)) };
}

export function answerRequest(publisher: Publisher, request: number, env: Environment) {
  const { state } = readingOf(publisher);
  const point = timelinePoint(state.snapshot, request);
  return { point: point && shownPoint(point, state, env) };
}

export function answerReportAt(publisher: Publisher, request: number, env: Environment): ContextReport {
  const { state } = readingOf(publisher);
  return withShortPaths(buildReport(stateAt(state, request)), pathShortener(state, homeOf(env)));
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
  const { state, source } = readingOf(publisher);
  const items = ids.flatMap((id) => state.snapshot.items[id] ?? []);
  return { texts: source.blocksOf(items).flatMap((block) => (block?.text ? plainText(block.text) : [])) };
}
