import type { Block, Item, SessionState } from "@brimful/core";
import type { Environment } from "./agent.ts";
import type { JsonObject } from "./json.ts";
import { type KnownLimits, Transcript } from "./transcript.ts";

/** A transcript together with the place that its bodies can be read from again. */
export interface TranscriptSource {
  readonly transcript: Transcript;
  state(env: Environment, known?: KnownLimits): SessionState;
  /** Null for an item whose record is no longer there. */
  blocksOf(items: readonly Pick<Item, "record" | "part">[]): (Block | null)[];
}

/** For records that are already in memory. */
export function sourceOfRecords(
  records: readonly JsonObject[],
  transcript = new Transcript(),
): TranscriptSource {
  for (const record of records) transcript.read(record);
  return {
    transcript,
    state: (env, known) => transcript.state("session", env, known),
    blocksOf: (items) =>
      items.map(({ record, part }) => transcript.format?.blocksOf(records[record] ?? {})[part] ?? null),
  };
}
