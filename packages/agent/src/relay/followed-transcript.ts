import { followFile, TranscriptError, TranscriptFile } from "@brimful/transcripts";

export interface FollowOptions {
  find(): Promise<string | null>;
  /** Called when the file has been read to its end and something in it is new. */
  onChange(file: TranscriptFile): void;
  onFault(error: unknown): void;
}

/** A session's transcript, which may not exist yet. Once found, it is followed. */
export class FollowedTranscript {
  /** Whether the file is half read, so that no state may be taken from it. */
  isReading = false;
  #file: TranscriptFile | null = null;
  #last = Promise.resolve();
  #queued: Promise<void> | null = null;
  readonly #closing = new AbortController();

  constructor(private readonly options: FollowOptions) {}

  /** Resolves, and never rejects, once all that is on disk now has been read. */
  catchUp(): Promise<void> {
    this.#queued ??= this.#last.then(() => {
      this.#queued = null;
      return this.#read().catch((error: unknown) => {
        // A file that is still empty, or gone, is an agent's business. The meter then does without it.
        if (!(error instanceof TranscriptError || this.#closing.signal.aborted)) this.options.onFault(error);
      });
    });
    this.#last = this.#queued;
    return this.#queued;
  }

  close(): void {
    this.#closing.abort();
  }

  async #read(): Promise<void> {
    const { signal } = this.#closing;
    signal.throwIfAborted();
    const file = this.#file ?? (await this.#follow());
    if (file === null) return;
    this.isReading = true;
    const hasChanged = await file.update(undefined, signal).finally(() => {
      this.isReading = false;
    });
    if (hasChanged && !signal.aborted) this.options.onChange(file);
  }

  async #follow(): Promise<TranscriptFile | null> {
    const { signal } = this.#closing;
    const path = await this.options.find();
    if (path === null || signal.aborted) return null;
    this.#file = new TranscriptFile(path);
    const stop = followFile(path, () => this.catchUp());
    signal.addEventListener("abort", stop);
    return this.#file;
  }
}
