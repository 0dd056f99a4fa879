import { overheadTokens, WEIGHTS } from "../estimate/estimator.ts";
import { type Family, familyOf } from "../estimate/families.ts";
import type { Block } from "../ledger/events.ts";
import { type Holding, POOLS, type Pool, type ReadonlyHoldings } from "../ledger/holdings.ts";
import { type Item, isStep } from "../ledger/item.ts";
import type { Snapshot } from "../ledger/ledger.ts";
import type { Reading } from "../reading/reading.ts";
import { CountError } from "./count-error.ts";

/** An item whose text is sent to be counted. */
export interface Piece extends Holding {
  /** With its list's heading, if it is the first entry. */
  text: string;
  /** What it costs besides that text. */
  unsentTokens: number;
}

/** Estimated pieces that share one figure. A count can move tokens among them, and no further. */
export interface Batch {
  pieces: Piece[];
  /**
   * What settles their sum: a reported figure; a reported figure together with the pool that took what
   * their estimates left of it; or nothing, since no request has been sent with them yet.
   */
  bound: "reported" | { pool: Pool; tokens: number } | "none";
}

/** All that counting needs of a session, taken at one moment. */
export interface CountPlan {
  holdings: ReadonlyHoldings;
  /** In the order of the context. */
  pieces: Piece[];
  batches: Batch[];
  /** Whether counts are sizes in their own right. If not, they only give proportions. */
  areCountsSizes: boolean;
}

/** Open models' thinking has a field's name for a signature. A real one means the text is a summary. */
const LONGEST_FIELD_NAME = 40;

const hasOwnText = (item: Item) =>
  Boolean(item.characters) && (item.signatureLength ?? 0) <= LONGEST_FIELD_NAME;

/** The count covers a message's framing, but not a tool's, as calls and output are sent as plain text. */
function unsentTokensOf(item: Item, family: Family): number {
  const { frame, ...unframed } = item;
  const isTool = frame === "toolCall" || frame === "toolOutput";
  return overheadTokens(isTool ? item : unframed, family, WEIGHTS) + (item.guess ?? 0);
}

function piecesOf(held: readonly Holding[], blocks: readonly (Block | null)[], family: Family): Piece[] {
  const entriesSeen = new Map<string, number>();
  const headingOf = ({ shared }: Block) => {
    if (!shared) return "";
    const seen = entriesSeen.get(shared.text) ?? 0;
    entriesSeen.set(shared.text, seen + 1);
    return seen % shared.among === 0 ? shared.text : "";
  };
  return held.flatMap((holding, index) => {
    const block = blocks[index];
    if (block?.text?.length !== holding.item.characters) {
      throw new CountError("the transcript has changed since it was read");
    }
    const text = headingOf(block) + block.text;
    return text.trim() ? { ...holding, text, unsentTokens: unsentTokensOf(holding.item, family) } : [];
  });
}

function boundOfStep({ steps, removedWithoutRecord }: Snapshot, index: number): Batch["bound"] {
  const totals = steps[index]?.totals;
  if (!totals) return "none";
  // Items that were scaled down no longer cost what their text does.
  if (removedWithoutRecord > 0) return "reported";
  const growths = POOLS.map((pool) => ({
    pool,
    tokens: totals[pool] - (steps[index - 1]?.totals[pool] ?? 0),
  }));
  return growths.find(({ tokens }) => tokens > 0) ?? "reported";
}

/** A reply with a reported output is a batch, and so is the rest of each step. */
function batchesOf(snapshot: Snapshot, pieces: readonly Piece[]): Batch[] {
  const estimated = new Map(
    pieces.filter(({ evidence }) => evidence === "estimated").map((piece) => [piece.item, piece]),
  );
  const batches = new Map<unknown, Batch>();
  let step = 0;
  for (const change of snapshot.changes) {
    if (isStep(change, snapshot.responses)) step++;
    const piece = change.type === "item" && estimated.get(change.item);
    if (!piece) continue;
    const response = snapshot.responses[piece.item.response ?? -1];
    const reply = response?.usage?.isOutputExact ? response : null;
    if (batches.get(reply ?? step)?.pieces.push(piece)) continue;
    batches.set(reply ?? step, { pieces: [piece], bound: reply ? "reported" : boundOfStep(snapshot, step) });
  }
  return [...batches.values()];
}

export function planCount({ snapshot, digest, blocksOf }: Reading, isBorrowed: boolean): CountPlan {
  const family = familyOf(digest.reportedModel);
  const held = snapshot.holdings.filter(hasOwnText).sort((a, b) => a.item.id - b.item.id);
  const pieces = piecesOf(held, blocksOf(held.map(({ item }) => item)), family ?? "gpt");
  if (pieces.length === 0) throw new CountError("the context holds no recorded text");
  return {
    holdings: snapshot.holdings,
    pieces,
    batches: batchesOf(snapshot, pieces),
    // Another model's tokenizer beats the estimate only where that has nothing to go on.
    areCountsSizes: !isBorrowed || (family === null && snapshot.steps.length === 0),
  };
}
