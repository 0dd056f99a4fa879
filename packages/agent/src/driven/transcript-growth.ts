import { statSync } from "node:fs";
import { AGENTS, type JsonObject, type Preset, recordsFrom, TranscriptError } from "@brimful/transcripts";

/** A transcript, and the size that it once had. */
export interface Bookmark {
  file: string;
  bytes: number;
}

export function sizeOf(file: string | null): number {
  return (file === null ? undefined : statSync(file, { throwIfNoEntry: false })?.size) ?? 0;
}

/** Null where the file cannot be read, or is no longer the one that had that size. */
function readSince<Result>({ file, bytes }: Bookmark, read: (records: Iterable<JsonObject>) => Result) {
  try {
    return sizeOf(file) < bytes ? null : read(recordsFrom(file, bytes));
  } catch (error) {
    if (error instanceof TranscriptError) return null;
    throw error;
  }
}

function someSince(bookmark: Bookmark, matches: (record: JsonObject) => boolean): boolean | null {
  return readSince(bookmark, (records) => {
    for (const record of records) if (matches(record)) return true;
    return false;
  });
}

function isPrompt(record: JsonObject): boolean {
  const blocks = AGENTS.find((agent) => agent.recognises(record))?.blocksOf(record) ?? [];
  return blocks.some(({ category }) => category === "userInput");
}

export const hasPromptSince = (bookmark: Bookmark) => someSince(bookmark, isPrompt) ?? false;

/** Mere growth proves nothing, since an agent goes on writing its own notes as it quits. */
export function isUsedSince(bookmark: Bookmark, preset: Preset | null): boolean {
  return (
    someSince(bookmark, (record) => isPrompt(record) || (preset?.changesChoices(record) ?? false)) ?? true
  );
}

/** Why the last request to the model failed, for an agent that says so only in its transcript. */
export function failureSince(bookmark: Bookmark, preset: Preset | null): string | null {
  return readSince(bookmark, (records) => {
    let failure: string | null = null;
    for (const record of records) {
      const response = preset?.responseIn?.(record);
      if (response) failure = response.failure;
    }
    return failure;
  });
}
