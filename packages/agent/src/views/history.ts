import { buildReport, type Compaction, plainText, type SessionState } from "@brimful/core";
import type { ItemSummary, TimelineChart, ViewResults } from "@brimful/core/answers";
import { compactionReceipts, type Receipt } from "@brimful/core/compactions";
import { buildTimeline, type Timeline, type TimelinePoint } from "@brimful/core/timeline";
import { BREAKDOWN_KEYS, type ContextReport } from "@brimful/protocol";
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

const timelines = new WeakMap<SessionState, Timeline>();

async function timelineOf(publisher: Publisher, env: Environment) {
  const priceOf = await loadListPrices();
  const { state } = readingOf(publisher);
  const timeline = timelines.get(state) ?? buildTimeline(state.snapshot, state.limits, priceOf);
  timelines.set(state, timeline);
  const shown = (point: TimelinePoint) => ({ ...point, added: shortened(point.added, state, env) });
  return { timeline, shown };
}

export async function answerTimeline(publisher: Publisher, env: Environment): Promise<TimelineChart> {
  const { timeline, shown } = await timelineOf(publisher, env);
  const { points, ...rest } = timeline;
  const growthOf = ({ growth }: TimelinePoint) => growth ?? 0;
  const jumps = points.filter((point) => growthOf(point) > 0).sort((a, b) => growthOf(b) - growthOf(a));
  return {
    ...rest,
    sizes: points.map(({ breakdown }) => BREAKDOWN_KEYS.map((key) => breakdown[key])),
    jumps: jumps.slice(0, MOST_JUMPS).map(shown),
  };
}

export async function answerRequest(publisher: Publisher, request: number, env: Environment) {
  const { timeline, shown } = await timelineOf(publisher, env);
  const point = timeline.points[request - 1];
  return { point: point ? shown(point) : null };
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
