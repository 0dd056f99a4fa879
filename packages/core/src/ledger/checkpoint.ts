/*
 * A checkpoint lets a session's summary be brought up to date from the tail of its transcript. It lies at
 * the last reported response, where the provider has said how large the context is, so the items before it
 * need not be known one by one. A few stand-ins take their place, one for each way that an item can leave.
 *
 * A ledger that starts from one gives the session's facts, limits, footer and total. Its lists and its
 * breakdown cover only the tail, so what is taken from the first items, such as a title from the first
 * prompt, is for the caller to keep.
 */
import type { Category } from "../report/categories.ts";
import { type Calibration, sharesTokenizer } from "./calibration.ts";
import { type LedgerEvent, NO_FACTS, type ReaderMemory, type SessionFacts } from "./events.ts";
import { Holdings, isConversation, POOLS, type Pool, type ReadonlyHoldings } from "./holdings.ts";
import type { Item, Response } from "./item.ts";
import type { Start, Step, Tally } from "./tally.ts";

/** The sums of what came before a checkpoint. */
export interface Earlier {
  /** On the active branch. */
  readonly requests: number;
  readonly compactions: number;
  /** The responses that were paid for, and their tokens. */
  readonly responses: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
  readonly isOutputExact: boolean;
  /** `longCacheWriteTokens` of the last request that wrote to the cache. */
  readonly longWrite: number | null;
}

export const NOTHING_EARLIER: Earlier = {
  requests: 0,
  compactions: 0,
  responses: 0,
  inputTokens: 0,
  outputTokens: 0,
  isOutputExact: true,
  longWrite: null,
};

type StandIn = [tokens: number, category: Category, afterCompaction?: "stays" | "returns"];

/** Plain JSON, without the values that a new session starts with. Only the version that wrote it can read it. */
export interface CheckpointState {
  facts: Partial<SessionFacts>;
  memory: ReaderMemory;
  startedAt: number | null;
  unknownRecords?: number;
  earlier: Partial<Earlier>;
  /** These three are as the checkpoint's own request left them. */
  held: StandIn[];
  calibration: Calibration;
  peakTokens: number;
}

export interface Checkpoint {
  /** The number of the record to read from. A new reader numbers it 0. */
  record: number;
  state: CheckpointState;
}

/** How things stood when a response began, noted in case it becomes the checkpoint. */
export interface ResponseStart {
  response: number;
  record: number;
  memory: ReaderMemory;
  facts: SessionFacts;
  unknownRecords: number;
}

function withoutDefaults<Fields extends object>(fields: Fields, defaults: Fields): Partial<Fields> {
  const stated = Object.entries(fields).filter(([name, value]) => value !== defaults[name as keyof Fields]);
  return Object.fromEntries(stated) as Partial<Fields>;
}

function standInsFor(holdings: ReadonlyHoldings): StandIn[] {
  const standIns = new Map<string, StandIn>();
  for (const { item, tokens } of holdings.filter(() => true)) {
    const other = isConversation(item) ? "other" : "systemPrompt";
    const category = item.category === "thinking" ? "thinking" : other;
    const key = `${category} ${item.afterCompaction}`;
    const sum = tokens + (standIns.get(key)?.[0] ?? 0);
    standIns.set(key, item.afterCompaction ? [sum, category, item.afterCompaction] : [sum, category]);
  }
  const pools = POOLS.map((pool): StandIn => [holdings.totals[pool], pool]);
  return [...standIns.values(), ...pools].filter(([tokens]) => tokens > 0);
}

function standInItem([tokens, category, afterCompaction]: StandIn): Item {
  const nowhere = { id: -1, record: -1, part: 0, characters: null, response: null, call: undefined };
  const sizes = { claude: tokens, claude47: tokens, gpt: tokens };
  return { ...nowhere, ...sizes, category, afterCompaction, label: "Earlier", key: `earlier ${category}` };
}

export function lastLongCacheWrite(steps: readonly Step[], earlier: Earlier): number | null {
  const usage = steps.findLast(({ response }) => response.usage.cacheWriteTokens > 0)?.response.usage;
  return usage ? usage.longCacheWriteTokens : earlier.longWrite;
}

/** The tokens of every request that was paid for. */
export function paidTokens(responses: readonly Response[], earlier: Earlier) {
  let { inputTokens, outputTokens, isOutputExact } = earlier;
  for (const { usage } of responses) {
    if (!usage) continue;
    inputTokens += usage.inputTokens;
    outputTokens += usage.outputTokens;
    isOutputExact &&= usage.isOutputExact;
  }
  return { inputTokens, outputTokens, isOutputExact };
}

/** `tally` has been given the branch up to the response that `start` is of, and no further. */
export function checkpointOf(
  start: ResponseStart,
  tally: Tally,
  responses: readonly Response[],
  earlier: Earlier,
): Checkpoint {
  const state: CheckpointState = {
    facts: withoutDefaults(start.facts, NO_FACTS),
    memory: start.memory,
    startedAt: responses[start.response]?.startedAt ?? null,
    ...(start.unknownRecords > 0 && { unknownRecords: start.unknownRecords }),
    earlier: withoutDefaults(
      {
        requests: earlier.requests + tally.steps.length - 1,
        compactions: earlier.compactions + tally.pastCompactions.length,
        responses: earlier.responses + start.response,
        ...paidTokens(responses.slice(0, start.response), earlier),
        longWrite: lastLongCacheWrite(tally.steps.slice(0, -1), earlier),
      },
      NOTHING_EARLIER,
    ),
    held: standInsFor(tally.holdings),
    calibration: tally.calibration,
    peakTokens: tally.peakTokens,
  };
  return { record: start.record, state };
}

export function startOf({ held, calibration, peakTokens }: CheckpointState): Start {
  const holdings = new Holdings();
  for (const standIn of held) {
    const [tokens, category] = standIn;
    if (POOLS.includes(category as Pool)) holdings.adjust(category as Pool, tokens);
    else holdings.set({ item: standInItem(standIn), tokens, evidence: "estimated" });
  }
  return { holdings, calibration, peakTokens };
}

/** Whether an event in a tail needs the items from before the checkpoint, which stand-ins cannot give. */
export function reachesBack(event: LedgerEvent, { calibration }: CheckpointState): boolean {
  switch (event.type) {
    case "missingHistory":
    case "gap":
      return true;
    case "rewind":
      return event.toRecord < 0;
    case "removal":
      return Boolean(event.selection.keys?.length);
    case "compaction":
      // An unknown tokenizer's scale is learned again once the dropped items' texts are forgotten.
      return Boolean(event.kept.keys?.length) || !calibration.isKnown;
    default:
      return false;
  }
}

/** Another tokenizer resizes each earlier item by its own text. */
export const changesTokenizer = (model: string | null, { calibration }: CheckpointState) =>
  model !== calibration.model && !sharesTokenizer(calibration.model, model);
