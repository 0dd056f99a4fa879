import { closeSync, constants, fstatSync, openSync, type Stats } from "node:fs";
import { ANY_AGENT } from "../agents/index.ts";
import { TranscriptError } from "../transcript.ts";
import { LINE_LIMIT, LineTooLongError } from "./lines.ts";

export class MissingFileError extends TranscriptError {}

export interface OpenFile {
  fd: number;
  stats: Stats;
  close(): void;
}

/** Gives any failure to read a file a message that names the file and the cause. */
export function explain(path: string, error: unknown): unknown {
  if (error instanceof LineTooLongError) {
    return new TranscriptError(`${path} has a line longer than the limit of ${LINE_LIMIT / 2 ** 20} MiB.`);
  }
  const { code } = error as NodeJS.ErrnoException;
  if (code === "ENOENT" || code === "ENOTDIR") return new MissingFileError(`${path} does not exist.`);
  if (code === "EISDIR") return new TranscriptError(`${path} is a folder, not a transcript.`);
  if (code === "EACCES" || code === "EPERM")
    return new TranscriptError(`${path} cannot be read: permission denied.`);
  if (code === "ELOOP") return new TranscriptError(`${path} is a link that leads back to itself.`);
  return code ? new TranscriptError(`${path} cannot be read (${code}).`) : error;
}

/** For reading only. Opening does not block, so that a named pipe is refused and not waited for. */
export function openFile(path: string): OpenFile {
  try {
    const fd = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
    const stats = fstatSync(fd);
    if (stats.isFile()) return { fd, stats, close: () => closeSync(fd) };
    closeSync(fd);
    throw new TranscriptError(
      `${path} is ${stats.isDirectory() ? "a folder" : "a pipe or device"}, not a transcript.`,
    );
  } catch (error) {
    throw explain(path, error);
  }
}

export function notATranscript(path: string, size: number, records: number): TranscriptError {
  if (size === 0) return new TranscriptError(`${path} is empty.`);
  const cause =
    records === 0 ? "no line of it is a JSON record in UTF-8" : "none of its records is one of theirs";
  return new TranscriptError(`${path} is not a ${ANY_AGENT} transcript: ${cause}.`);
}
