import { closeSync, constants, fstatSync, openSync, readFileSync, readSync, type Stats } from "node:fs";
import { MissingFileError, TranscriptError } from "../../errors.ts";
import { isCompressed, unpack } from "./compressed.ts";

/** A file's content. That of a compressed one is what it unpacks to. */
export interface OpenFile {
  path: string;
  stats: Stats;
  size: number;
  /** Fills as much of the buffer as there is from the offset on, and returns that part. */
  read(buffer: Buffer, offset: number): Buffer;
  close(): void;
}

/** Gives any failure to read a file a message that names the file and the cause. */
export function explain(path: string, error: unknown): unknown {
  const { code } = error as NodeJS.ErrnoException;
  if (code === "ENOENT" || code === "ENOTDIR") return new MissingFileError(`${path} does not exist.`);
  if (code === "EISDIR") return new TranscriptError(`${path} is a folder, not a transcript.`);
  if (code === "EACCES" || code === "EPERM")
    return new TranscriptError(`${path} cannot be read: permission denied.`);
  if (code === "ELOOP") return new TranscriptError(`${path} is a link that leads back to itself.`);
  return code ? new TranscriptError(`${path} cannot be read (${code}).`) : error;
}

function contentOf(path: string, fd: number, stats: Stats, wantedBytes?: number) {
  if (!stats.isFile()) {
    const what = stats.isDirectory() ? "a folder" : "a pipe or device";
    throw new TranscriptError(`${path} is ${what}, not a transcript.`);
  }
  if (isCompressed(path)) {
    const bytes = unpack(path, stats, () => readFileSync(fd), wantedBytes);
    const read = (buffer: Buffer, offset: number) => bytes.subarray(offset, offset + buffer.length);
    return { size: bytes.length, read };
  }
  function read(buffer: Buffer, offset: number): Buffer {
    const length = Math.max(0, Math.min(buffer.length, stats.size - offset));
    try {
      return buffer.subarray(0, readSync(fd, buffer, 0, length, offset));
    } catch (error) {
      throw explain(path, error);
    }
  }
  return { size: stats.size, read };
}

/**
 * For reading only. Opening does not block, so that a named pipe is refused and not waited for. With
 * `wantedBytes`, a compressed file is unpacked only about that far.
 */
export function openFile(path: string, wantedBytes?: number): OpenFile {
  let fd: number | undefined;
  const close = () => void (fd === undefined || closeSync(fd));
  try {
    fd = openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
    const stats = fstatSync(fd);
    return { path, stats, close, ...contentOf(path, fd, stats, wantedBytes) };
  } catch (error) {
    close();
    throw explain(path, error);
  }
}

export const readBytes = (file: OpenFile, offset: number, length: number) =>
  file.read(Buffer.allocUnsafe(length), offset);
