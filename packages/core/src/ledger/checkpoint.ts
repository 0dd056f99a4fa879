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
import type { Calibration } from "./calibration.ts";
import { type Earlier, lastLongCacheWrite, NOTHING_EARLIER, paidTokens } from "./earlier.ts";
import { NO_FACTS, type ReaderMemory, type SessionFacts } from "./events.ts";
import { isConversation, POOLS, type ReadonlyHoldings } from "./holdings.ts";
import type { Response } from "./item.ts";
import type { Prior } from "./misreports.ts";
import type { Replay } from "./replay.ts";
import type { StartUp } from "./start-up.ts";

export type StandIn = [tokens: number, category: Category, afterCompaction?: "stays" | "returns"];

/** Plain JSON, without the values that a new session starts with. Only the version that wrote it can read it. */
export interface CheckpointState {
  facts: Partial<SessionFacts>;
  memory: ReaderMemory;
  startedAt: number | null;
  prior: Prior;
  unknownRecords?: number;
  earlier: Partial<Earlier>;
  /** These four are as the checkpoint's own request left them. */
  held: StandIn[];
  calibration: Calibration;
  peakTokens: number;
  startUp: StartUp | null;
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
  /** Undefined where a reader cannot start at that record. */
  memory: ReaderMemory | undefined;
  facts: SessionFacts;
  prior: Prior;
  unknownRecords: number;
  /** Whether texts were kept for the tokenizer, both then and once its usage was read. */
  keepsTexts: boolean;
}

function withoutDefaults<Fields extends object>(fields: Fields, defaults: Fields): Partial<Fields> {
  const stated = Object.entries(fields).filter(([name, value]) => value !== defaults[name as keyof Fields]);
  return Object.fromEntries(stated) as Partial<Fields>;
}

function standInsFor(holdings: ReadonlyHoldings): StandIn[] {
  const standIns = new Map<string, StandIn>();
  for (const { item, tokens } of holdings.filter(() => true)) {
    const other = isConversation(item) ? "other" : "systemPrompt";
    const category = item.category === "thinking" || item.isHosted ? item.category : other;
    const key = `${category} ${item.afterCompaction}`;
    const sum = tokens + (standIns.get(key)?.[0] ?? 0);
    standIns.set(key, item.afterCompaction ? [sum, category, item.afterCompaction] : [sum, category]);
  }
  const pools = POOLS.map((pool): StandIn => [holdings.totals[pool], pool]);
  return [...standIns.values(), ...pools].filter(([tokens]) => tokens > 0);
}

/** `replay` has been given the branch up to the response that `start` is of, and no further. */
export function checkpointOf(
  start: ResponseStart,
  replay: Replay,
  responses: readonly Response[],
  earlier: Earlier,
): Checkpoint | null {
  // The reply that follows a switch to GPT was estimated, where a new ledger would count it.
  if (!start.memory || (replay.calibration.family === "gpt" && !start.keepsTexts)) return null;
  const state: CheckpointState = {
    facts: withoutDefaults(start.facts, NO_FACTS),
    memory: start.memory,
    startedAt: responses[start.response]?.startedAt ?? null,
    prior: start.prior,
    ...(start.unknownRecords > 0 && { unknownRecords: start.unknownRecords }),
    earlier: withoutDefaults(
      {
        requests: earlier.requests + replay.steps.length - 1,
        compactions: earlier.compactions + replay.pastCompactions.length,
        responses: earlier.responses + start.response,
        ...paidTokens(responses.slice(0, start.response), earlier),
        longWrite: lastLongCacheWrite(replay.steps.slice(0, -1), earlier),
      },
      NOTHING_EARLIER,
    ),
    held: standInsFor(replay.holdings),
    calibration: replay.calibration,
    peakTokens: replay.peakTokens,
    startUp: replay.startUp,
  };
  return { record: start.record, state };
}
