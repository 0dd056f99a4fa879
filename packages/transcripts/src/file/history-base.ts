import { dirname, join } from "node:path";
import { AGENTS } from "../agents/index.ts";
import { transcriptsUnder } from "../discovery/walk.ts";
import { type Line, readLines, SMALL_CHUNK } from "./lines.ts";
import { type OpenFile, openFile } from "./open-file.ts";

/** Beside the fork, else anywhere in the dated folders that it lies in, else among the archived ones. */
function findBase(fork: string, suffix: string): string | undefined {
  const root = /^(.*)[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/.exec(dirname(fork))?.[1];
  const folders = root === undefined ? [] : [root, join(root, "..", "archived_sessions")];
  const matches = (path: string) => path.endsWith(suffix);
  return (
    transcriptsUnder(dirname(fork), 0).find(matches) ??
    folders.flatMap((folder) => transcriptsUnder(folder, 3)).find(matches)
  );
}

/** The lines of the history that a fork points to, after those of that history's own base. */
export function* baseLines(
  fork: string,
  { fd, stats }: OpenFile,
  visited = new Set([fork]),
): Generator<{ line: Line; path: string }> {
  const [first] = readLines(fd, 0, stats.size, SMALL_CHUNK);
  const record = first?.record;
  const base = record && AGENTS.find((format) => format.recognises(record))?.baseOf?.(record);
  const path = base && findBase(fork, base.fileSuffix);
  if (!base || !path || visited.has(path)) return;
  const parent = openFile(path);
  try {
    yield* baseLines(path, parent, visited.add(path));
    for (const line of readLines(parent.fd, 0, parent.stats.size)) {
      if (line.record && !base.includes(line.record)) break;
      yield { line, path };
    }
  } finally {
    parent.close();
  }
}
