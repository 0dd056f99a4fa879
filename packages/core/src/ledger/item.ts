import type { Sizes } from "../estimate/estimator.ts";
import type { Block, Selection, Usage } from "./events.ts";

export interface Response {
  model: string | null;
  /** Null until the provider's figures are read, and for good if the request failed. */
  usage: Usage | null;
  startedAt: number | null;
  endedAt: number | null;
}

/** A block as the ledger keeps it: its text's size in each family and where it came from, without the text. */
export interface Item extends Omit<Block, "text" | "shared" | "input" | "isWholeFile">, Sizes {
  /** Counts up through the transcript, abandoned branches included. */
  id: number;
  record: number;
  part: number;
  /** Null where the agent did not record the text. */
  characters: number | null;

  /** The response that wrote it; null for what the model was given. */
  response: Response | null;
  /** For a tool's output: its call, where that was recorded. */
  call: Item | undefined;
}

/** What happened to the context, in order. */
export type Change =
  | { type: "item"; item: Item }
  | { type: "response"; response: Response }
  | { type: "turn" }
  | { type: "removal"; selection: Selection }
  | { type: "compaction"; kept: Selection; at: number | null }
  | { type: "gap" };

export function selects(selection: Selection): (item: Item) => boolean {
  const keys = new Set(selection.keys);
  const records = new Set(selection.records);
  const from = selection.fromRecord ?? Number.POSITIVE_INFINITY;
  const { exceptKey = null } = selection;
  return ({ record, key }) =>
    key !== exceptKey && (record >= from || records.has(record) || keys.has(key as string));
}
