import { itemName } from "@brimful/core/trim";
import { type Environment, type StoredSession, TranscriptError } from "@brimful/transcripts";
import { mediaFilesIn } from "@brimful/transcripts/trim";
import { readWhole } from "./whole-session.ts";

export interface ShownItem {
  /** A call is followed by its result. */
  text: string;
  /** The images and PDFs in a tool's output. */
  files: { extension: string; bytes: Buffer }[];
}

/** An item in full, by the name that a stub gives it. It may have left the context since. */
export async function showItem(stored: StoredSession, name: string, env: Environment): Promise<ShownItem> {
  const { records, reading } = await readWhole(stored, env);
  const { items } = reading.snapshot;
  const item = items.find((each) => itemName(each) === name);
  if (!item) throw new TranscriptError(`Session ${reading.id} has no item ${name}.`);
  const output = item.call ? item : items.find(({ call }) => call === item);
  const texts = reading
    .blocksOf(output && output !== item ? [item, output] : [item])
    .map((block) => block?.text);
  if (typeof texts[0] !== "string") throw new TranscriptError(`No text was recorded for item ${name}.`);
  const trimmer = output?.media && (await stored.agent.loadTrimmer?.());
  const content = output && trimmer?.resultIn(records[output.record] ?? {}, output.callId ?? "");
  return { text: texts.join("\n\nResult:\n"), files: mediaFilesIn(content) };
}
