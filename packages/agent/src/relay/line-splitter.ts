/** Room for a 30 MB image that a message holds twice, in base64. */
export const MESSAGE_LIMIT = 128 * 1024 * 1024;

const HEAD_BYTES = 1024;
export const NEWLINE = 0x0a;

/** A line with its line break, or the start of one that is over the limit and is being dropped. */
export type Piece = { line: Buffer } | { head: Buffer };

/** Splits bytes, never text, so that a line comes out exactly as it went in. */
export class LineSplitter {
  #parts: Buffer[] = [];
  #length = 0;
  #isDropping = false;

  constructor(private readonly limit = MESSAGE_LIMIT) {}

  *push(chunk: Buffer): Generator<Piece> {
    for (let start = 0; start < chunk.length; ) {
      const at = chunk.indexOf(NEWLINE, start);
      const part = chunk.subarray(start, at === -1 ? chunk.length : at + 1);
      start += part.length;
      if (!this.#isDropping) {
        this.#parts.push(part);
        this.#length += part.length;
        this.#isDropping = this.#length > this.limit;
        if (this.#isDropping) yield { head: this.#take(Math.min(HEAD_BYTES, this.#length)) };
        else if (at !== -1) yield { line: this.#take(this.#length) };
      }
      if (at !== -1) this.#isDropping = false;
    }
  }

  /** A last line that has no line break. */
  *end(): Generator<Piece> {
    if (this.#length > 0) yield { line: this.#take(this.#length) };
  }

  #take(length: number): Buffer {
    const parts = this.#parts;
    this.#parts = [];
    this.#length = 0;
    return parts[0]?.length === length ? parts[0] : Buffer.concat(parts, length);
  }
}
