/** The lines from one prompt or response up to the next. */
interface Stretch {
  lastRecord: number;
}

/**
 * Follows the `uuid`/`parentUuid` tree. Parallel tool calls fork it although nothing is abandoned, so a
 * fork counts as a rewind only when it goes back past a prompt or the start of a response.
 */
export class LineTree {
  readonly #lines = new Map<string, { record: number; stretch: Stretch }>();
  readonly #root: Stretch = { lastRecord: -1 };
  #current = this.#root;

  recordOf(uuid: unknown): number | undefined {
    return this.#lines.get(uuid as string)?.record;
  }

  /** Places a line that is not sent to the model, and so abandons nothing. */
  pass(uuid: string, parent: string | null, record: number): void {
    this.#lines.set(uuid, { record, stretch: this.#stretchOf(parent) });
  }

  /** Places a line that is sent. Returns the record to rewind to, where it leaves the active branch. */
  enter(uuid: string, parent: string | null, record: number, startsStretch: boolean): number | null {
    const stretch = this.#stretchOf(parent);
    const rewindTo = stretch === this.#current ? null : stretch.lastRecord;
    if (startsStretch || rewindTo !== null || stretch === this.#root) {
      if (this.#current !== this.#root) this.#current.lastRecord = record - 1;
      this.#current = { lastRecord: record };
    }
    this.#lines.set(uuid, { record, stretch: this.#current });
    return rewindTo;
  }

  /** A parent that was never written is taken to be the line before. */
  #stretchOf(parent: string | null): Stretch {
    return parent === null ? this.#root : (this.#lines.get(parent)?.stretch ?? this.#current);
  }
}
