import { finished, type Readable } from "node:stream";

/** A stream's chunks. It is read only as fast as they are taken, unless `limit` allows more. */
export class ReadAhead {
  /** A stream that fails has ended, as far as a relay can tell. */
  hasEnded = false;
  #chunks: Buffer[] = [];
  #bytes = 0;
  #limit = 0;
  #wake = () => {};

  constructor(private readonly source: Readable) {
    source.on("data", (chunk: Buffer) => {
      this.#chunks.push(chunk);
      this.#bytes += chunk.length;
      if (this.isFull) source.pause();
      this.#wake();
    });
    finished(source, { writable: false }, () => {
      this.hasEnded = true;
      this.#wake();
    });
  }

  get isFull(): boolean {
    return this.#bytes > this.#limit;
  }

  /** How many bytes may wait to be taken. */
  setLimit(bytes: number): void {
    this.#limit = bytes;
    if (!this.isFull) this.source.resume();
  }

  discard(): void {
    this.#chunks = [];
    this.#bytes = 0;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Buffer> {
    for (;;) {
      const chunk = this.#chunks.shift();
      this.#bytes -= chunk?.length ?? 0;
      if (!this.isFull) this.source.resume();
      if (chunk) yield chunk;
      else if (this.hasEnded) return;
      else
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
    }
  }
}
