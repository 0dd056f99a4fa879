import type { Writable } from "node:stream";
import { LineSplitter, type Piece } from "./line-splitter.ts";

function drained(sink: Writable): Promise<void> {
  return new Promise((resolve) => {
    const done = () => {
      sink.off("drain", done).off("close", done).off("error", done);
      resolve();
    };
    sink.on("drain", done).on("close", done).on("error", done);
  });
}

/** Hands over each line in order, and stops reading while `sink`, where the lines end up, is full. */
export async function pump(
  source: AsyncIterable<Buffer>,
  take: (piece: Piece) => Promise<void> | void,
  sink: Writable,
): Promise<void> {
  const splitter = new LineSplitter();
  // process.stdout revives itself after an error, and would then wait for a drain that never comes.
  let failed = false;
  sink.once("error", () => {
    failed = true;
  });
  for await (const chunk of source) {
    for (const piece of splitter.push(chunk)) await take(piece);
    if (sink.writableNeedDrain && !failed) await drained(sink);
  }
  for (const piece of splitter.end()) await take(piece);
}
