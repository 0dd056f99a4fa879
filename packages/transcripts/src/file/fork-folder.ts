import type { Transcript } from "../transcript.ts";
import { findLineEnd, readLines, SMALL_CHUNK } from "./lines.ts";
import type { OpenFile } from "./open-file.ts";

/** A fork's own first line names its folder, and may lie far from both ends. It is found by bisection. */
export function readForkFolder({ fd, stats: { size } }: OpenFile, transcript: Transcript): void {
  function nextFolder(offset: number) {
    const start = offset === 0 ? 0 : findLineEnd(fd, offset - 1, size);
    for (const { record, end } of readLines(fd, start, size, SMALL_CHUNK)) {
      const folder = record && transcript.format?.folderOf?.(record);
      if (folder) return { ...folder, end };
    }
    return null;
  }
  let cwd: string | undefined;
  for (let low = 0, high = size; low < high; ) {
    const middle = Math.floor((low + high) / 2);
    const folder = nextFolder(middle);
    if (folder?.isCopied) low = folder.end;
    else [high, cwd] = [middle, folder?.cwd ?? cwd];
  }
  if (cwd) transcript.ledger.apply({ type: "facts", facts: { cwd } }, transcript.records);
}
