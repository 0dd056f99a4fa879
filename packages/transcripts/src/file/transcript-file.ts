import { basename } from "node:path";
import type { Block, Item, SessionState } from "@brimful/core";
import type { Environment } from "../agent.ts";
import { type KnownLimits, Transcript } from "../transcript.ts";
import type { TranscriptSource } from "../transcript-source.ts";
import { baseLines } from "./history-base.ts";
import { type Line, readBytes, readLines, SMALL_CHUNK } from "./lines.ts";
import { explain, notATranscript, type OpenFile, openFile } from "./open-file.ts";

/** Other work gets a turn after about this much has been read. */
const SLICE_BYTES = 2 * 1024 * 1024;

const FINGERPRINT_BYTES = 512;

/** What was read last, to tell a file that grew from one that was rewritten. */
interface Position {
  offset: number;
  inode: number;
  size: number;
  modifiedAt: number;
  fingerprint: Buffer;
}

function fingerprintOf(fd: number, offset: number): Buffer {
  const length = Math.min(offset, FINGERPRINT_BYTES);
  return Buffer.concat([readBytes(fd, 0, length), readBytes(fd, offset - length, length)]);
}

/** A transcript on disk. `update` reads what is new, so opening it and following it are one code path. */
export class TranscriptFile implements TranscriptSource {
  transcript = new Transcript();
  #position: Position | null = null;
  /** By record number: where its line is. A fork's first records lie in its parent's file. */
  #lines = { basePaths: [] as string[], offsets: [] as number[] };

  constructor(readonly path: string) {}

  /** Returns whether anything changed. Calls must not overlap. */
  async update(onProgress?: (share: number) => void, signal?: AbortSignal): Promise<boolean> {
    const file = openFile(this.path);
    try {
      const { size, ino: inode, mtimeMs: modifiedAt } = file.stats;
      const isContinued = this.#continuesIn(file);
      let offset = isContinued ? (this.#position?.offset ?? 0) : 0;
      const from = offset;
      this.#position = null;
      if (!isContinued) this.#restart(file);
      let pausedAt = offset;
      for (const line of readLines(file.fd, offset, size)) {
        this.#take(line, this.path);
        offset = line.end;
        if (this.transcript.isHopeless) break;
        if (offset - pausedAt < SLICE_BYTES) continue;
        pausedAt = offset;
        onProgress?.(offset / size);
        await new Promise(setImmediate);
        signal?.throwIfAborted();
      }
      if (this.transcript.format === null) throw notATranscript(this.path, size, this.transcript.records);
      await this.transcript.countExactly();
      this.#position = { offset, inode, size, modifiedAt, fingerprint: fingerprintOf(file.fd, offset) };
      return !isContinued || offset > from;
    } catch (error) {
      throw signal?.aborted ? error : explain(this.path, error);
    } finally {
      file.close();
    }
  }

  state(env: Environment, known?: KnownLimits): SessionState {
    return this.transcript.state(basename(this.path, ".jsonl"), env, known);
  }

  blocksOf(items: readonly Pick<Item, "record" | "part">[]): (Block | null)[] {
    const byRecord = new Map<number, Block[]>();
    return items.map(({ record, part }) => {
      if (!byRecord.has(record)) byRecord.set(record, this.#readBlocks(record));
      return byRecord.get(record)?.[part] ?? null;
    });
  }

  #readBlocks(record: number): Block[] {
    const { basePaths, offsets } = this.#lines;
    const file = openFile(basePaths[record] ?? this.path);
    try {
      const [from = 0, next = 0] = [offsets[record], offsets[record + 1]];
      const [line] = readLines(
        file.fd,
        from,
        file.stats.size,
        next > from ? Math.min(next - from, SMALL_CHUNK) : SMALL_CHUNK,
      );
      return line?.record ? (this.transcript.format?.blocksOf(line.record) ?? []) : [];
    } finally {
      file.close();
    }
  }

  #continuesIn({ fd, stats }: OpenFile): boolean {
    const last = this.#position;
    if (last === null || stats.ino !== last.inode || stats.size < last.offset) return false;
    const isEditedInPlace = stats.size === last.size && stats.mtimeMs !== last.modifiedAt;
    return !isEditedInPlace && fingerprintOf(fd, last.offset).equals(last.fingerprint);
  }

  #restart(file: OpenFile): void {
    this.transcript = new Transcript();
    this.#lines = { basePaths: [], offsets: [] };
    for (const { line, path } of baseLines(this.path, file)) this.#take(line, path);
  }

  #take({ record, offset }: Line, path: string): void {
    this.transcript.read(record);
    if (record === null) return;
    if (path !== this.path) this.#lines.basePaths.push(path);
    this.#lines.offsets.push(offset);
  }
}
