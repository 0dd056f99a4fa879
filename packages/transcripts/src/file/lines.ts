import { readSync } from "node:fs";
import { isObject, type JsonObject } from "../json.ts";

/** Several times a line with a 30 MB image in it, which Claude Code writes twice. */
export const LINE_LIMIT = 256 * 1024 * 1024;

const CHUNK = 1024 * 1024;
/** For when only the next line or two are wanted. */
export const SMALL_CHUNK = 32 * 1024;
/** How far back a line is looked for: nearby first, and never so far that a list of sessions is slow. */
const SEARCH_SPANS = [SMALL_CHUNK, 8 * SMALL_CHUNK, 2 * CHUNK];
const NEWLINE = 0x0a;
const CLOSING_BRACE = 0x7d;

export class LineTooLongError extends Error {}

export interface Line {
  /** Null for a line that is not a JSON object. */
  record: JsonObject | null;
  offset: number;
  /** Where the next line starts. */
  end: number;
}

const decoder = new TextDecoder();

/** Undefined for a blank line. */
function parseLine(bytes: Uint8Array): JsonObject | null | undefined {
  const text = decoder.decode(bytes);
  try {
    const value: unknown = text.includes("{") ? JSON.parse(text) : null;
    if (isObject(value)) return value;
  } catch {
    return null;
  }
  return text.trim() === "" ? undefined : null;
}

export function readBytes(fd: number, offset: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(fd, buffer, 0, length, offset));
}

/** Where the line that goes on at `from` ends, found without keeping any of it. */
export function findLineEnd(fd: number, from: number, to: number, start = from): number {
  const buffer = Buffer.allocUnsafe(Math.min(SMALL_CHUNK, to - from));
  for (let position = from; position < to; position += buffer.length) {
    const read = readSync(fd, buffer, 0, Math.min(buffer.length, to - position), position);
    const at = buffer.subarray(0, read).indexOf(NEWLINE);
    if ((at === -1 ? position + read : position + at) - start > LINE_LIMIT) throw new LineTooLongError();
    if (at !== -1) return position + at + 1;
  }
  return to;
}

/** Where the last line that holds the text starts. `from` must be the start of a line. */
export function findLastLine(fd: number, text: string, from: number, to: number): number | null {
  for (const span of SEARCH_SPANS) {
    const start = Math.max(from, to - span);
    const bytes = readBytes(fd, start, to - start);
    const at = bytes.lastIndexOf(text);
    const before = at === -1 ? -1 : bytes.lastIndexOf(NEWLINE, at);
    if (before !== -1) return start + before + 1;
    if (start === from) return at === -1 ? null : from;
  }
  return null;
}

/**
 * The lines between two offsets, without blank ones. A last line with no line break is given only if it
 * is a whole record: otherwise the agent is still writing it.
 */
export function* readLines(fd: number, from: number, to: number, chunkSize = CHUNK): Generator<Line> {
  const buffer = Buffer.allocUnsafe(Math.min(chunkSize, Math.max(0, to - from)));
  for (let offset = from; offset < to; ) {
    let bytes: Buffer = buffer.subarray(
      0,
      readSync(fd, buffer, 0, Math.min(buffer.length, to - offset), offset),
    );
    if (bytes.length > 0 && !bytes.includes(NEWLINE)) {
      bytes = readBytes(fd, offset, findLineEnd(fd, offset + bytes.length, to, offset) - offset);
    }
    let start = 0;
    for (let at = bytes.indexOf(NEWLINE); at !== -1; at = bytes.indexOf(NEWLINE, start)) {
      const record = parseLine(bytes.subarray(start, at));
      if (record !== undefined) yield { record, offset: offset + start, end: offset + at + 1 };
      start = at + 1;
    }
    if (start === 0) {
      const record = bytes.subarray(-16).includes(CLOSING_BRACE) ? parseLine(bytes) : null;
      if (record) yield { record, offset, end: offset + bytes.length };
      return;
    }
    offset += start;
  }
}
