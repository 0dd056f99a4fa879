import { TranscriptError } from "../../errors.ts";
import { openFile, readBytes } from "./open-file.ts";

const START_BYTES = 4096;

/** By how a file starts, read as Latin-1. */
const CAUSES: readonly [RegExp, string][] = [
  // biome-ignore-start lint/suspicious/noControlCharactersInRegex: these are the formats' first bytes
  [/^\x1f\x8b/, "it is compressed with gzip. Unpack it first"],
  [/^PK\x03\x04/, "it is a zip archive. Unpack it first"],
  [/^(?:BZh\d1AY|\xfd7zXZ)/, "it is compressed with bzip2 or xz. Unpack it first"],
  [/^\x28\xb5\x2f\xfd/, "it is compressed with Zstandard. Unpack it, or end its name with .zst"],
  [/^(?:\xff\xfe|\xfe\xff|\{\x00|\x00\{)/, "it was saved as UTF-16. Save it as UTF-8"],
  // biome-ignore-end lint/suspicious/noControlCharactersInRegex: these are the formats' first bytes
  [/^(?:\xef\xbb\xbf)?\s*\[\s*\{/, "it is one JSON array, where each record needs a line of its own"],
  [/^(?:\xef\xbb\xbf)?\s*\{\s*\n/, "it is pretty-printed, where each record needs to be on one line"],
  [/\}\r\{"/, "its lines end in a carriage return alone, where each needs a line feed"],
  [/^(?:\xef\xbb\xbf)?\s*\{"/m, "none of its records is one that such a transcript has"],
];

/** For a file in which no record was recognised. `expected` names the agents that it was tried for. */
export function refusalOf(path: string, expected: string): TranscriptError {
  const file = openFile(path, START_BYTES);
  try {
    const start = readBytes(file, 0, START_BYTES).toString("latin1");
    if (start.trim() === "") return new TranscriptError(`${path} is empty.`);
    const cause = CAUSES.find(([pattern]) => pattern.test(start))?.[1] ?? "no line of it is a JSON record";
    return new TranscriptError(`${path} is not a ${expected} transcript: ${cause}.`);
  } finally {
    file.close();
  }
}
