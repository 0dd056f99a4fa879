import { Transcript } from "../transcript.ts";
import { readForkFolder } from "./fork-folder.ts";
import { baseLines } from "./history-base.ts";
import { findLastLine, findLineEnd, readLines, SMALL_CHUNK } from "./lines.ts";
import { explain, notATranscript, type OpenFile, openFile } from "./open-file.ts";

const FIRST_TAIL = 16 * 1024;

/** What a compaction keeps, and most places that a user rewinds to, lie within this much of the end. */
const LONG_TAIL = 1024 * 1024;

/** A file may never have a prompt or a request. Neither end is read for more lines or bytes than this. */
const MOST = { headLines: 500, tailBytes: 96 * 1024 * 1024 };

/** Returns the offset at which it stopped. */
function readHead({ fd, stats }: OpenFile, transcript: Transcript, isEnough: () => boolean): number {
  let end = 0;
  for (const line of readLines(fd, 0, stats.size, SMALL_CHUNK)) {
    transcript.read(line.record);
    end = line.end;
    if (isEnough() || transcript.records + transcript.damagedLines >= MOST.headLines) break;
  }
  return end;
}

const isNamed = (transcript: Transcript) => transcript.ledger.facts.cwd !== null && transcript.title !== null;

/** Of the lines that are skipped, reads those that opened the turn which the tail begins in. */
function readTurnStart({ fd }: OpenFile, transcript: Transcript, from: number, to: number): void {
  const starts =
    transcript.format?.turnMarks?.flatMap((mark) => findLastLine(fd, mark, from, to) ?? []) ?? [];
  for (const start of starts.sort((a, b) => a - b)) {
    const [line] = readLines(fd, start, to, SMALL_CHUNK);
    if (line) transcript.read(line.record);
  }
}

function readEnds(path: string, file: OpenFile, tailBytes: number): Transcript {
  const transcript = new Transcript();
  const { size } = file.stats;
  const isWhole = tailBytes >= size;
  if (isWhole) for (const { line } of baseLines(path, file)) transcript.read(line.record);
  // After a compaction the meter needs the start-up cost, which the first request gives.
  const wantsOpening = tailBytes >= LONG_TAIL;
  const headEnd = readHead(file, transcript, () =>
    wantsOpening ? transcript.ledger.reportedRequests > 0 : isNamed(transcript),
  );
  const skips = size - tailBytes > headEnd;
  const inHead = transcript.ledger.reportedRequests;
  const tailStart = skips ? findLineEnd(file.fd, size - tailBytes - 1, size) : headEnd;
  if (skips) {
    transcript.skip();
    readTurnStart(file, transcript, headEnd, tailStart);
  }
  for (const line of readLines(file.fd, tailStart, size)) transcript.read(line.record);
  if (isWhole || tailBytes >= MOST.tailBytes || transcript.format === null) return transcript;
  // The tail may start in the middle of its first response, so only a second one is read whole.
  if (transcript.ledger.reportedRequests - inHead < 2) return readEnds(path, file, tailBytes * 2);
  if (wantsOpening) return transcript;
  const mayBeRewound = skips && transcript.ledger.connectedRequests === 0;
  return mayBeRewound || transcript.ledger.snapshot().isCompacted
    ? readEnds(path, file, LONG_TAIL)
    : transcript;
}

function peek(path: string, read: (file: OpenFile) => Transcript): Transcript {
  const file = openFile(path);
  try {
    const transcript = read(file);
    if (transcript.opensWithCopies) readForkFolder(file, transcript);
    if (transcript.format === null) throw notATranscript(path, file.stats.size, transcript.records);
    return transcript;
  } catch (error) {
    throw explain(path, error);
  } finally {
    file.close();
  }
}

/**
 * Reads only a file's head and tail. Its model and total are good; its breakdown and history are not, and
 * it misses a title, window or reserve that is stated only in between.
 */
export function peekTranscript(path: string): Transcript {
  return peek(path, (file) => readEnds(path, file, FIRST_TAIL));
}

/** Reads only as far as the session's id, folder and first prompt. */
export function peekHead(path: string): Transcript {
  return peek(path, (file) => {
    const transcript = new Transcript();
    readHead(file, transcript, () => isNamed(transcript));
    return transcript;
  });
}
