import type { Stats } from "node:fs";
import { Decompress } from "fzstd";
import { TranscriptError } from "../../errors.ts";
import { versionOf } from "./follow.ts";

/** A compressed file is unpacked in memory. */
export const UNPACKED_LIMIT = 2 ** 30;

/** About one of Zstandard's blocks, so that unpacking stops soon after it has gone far enough. */
const STEP_BYTES = 32 * 1024;

export const isCompressed = (path: string) => path.endsWith(".zst");

/** Bodies are read one record at a time, and must not each unpack the file again. */
let latest: { version: string | undefined; bytes: WeakRef<Buffer> } | undefined;

function decompress(path: string, packed: Buffer, wantedBytes: number): Buffer {
  const parts: Uint8Array[] = [];
  let length = 0;
  const stream = new Decompress((part) => {
    parts.push(part);
    length += part.length;
    if (length > UNPACKED_LIMIT)
      throw new TranscriptError(`${path} unpacks to more than the limit of ${UNPACKED_LIMIT / 2 ** 30} GiB.`);
  });
  try {
    for (let at = 0; at < packed.length && length < wantedBytes; at += STEP_BYTES)
      stream.push(packed.subarray(at, at + STEP_BYTES), at + STEP_BYTES >= packed.length);
  } catch (error) {
    if (error instanceof TranscriptError) throw error;
    throw new TranscriptError(`${path} is damaged, or is not Zstandard: ${(error as Error).message}.`);
  }
  return Buffer.concat(parts, length);
}

export function unpack(path: string, stats: Stats, readPacked: () => Buffer, wantedBytes?: number): Buffer {
  if (wantedBytes !== undefined) return decompress(path, readPacked(), wantedBytes);
  const version = versionOf(stats);
  const known = latest && latest.version === version ? latest.bytes.deref() : undefined;
  const bytes = known ?? decompress(path, readPacked(), Number.POSITIVE_INFINITY);
  latest = { version, bytes: new WeakRef(bytes) };
  return bytes;
}
