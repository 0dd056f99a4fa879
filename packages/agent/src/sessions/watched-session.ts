import type { SessionState } from "@brimful/core";
import type { SessionPhase } from "@brimful/protocol";
import {
  asSession,
  followFile,
  MissingFileError,
  peekTranscript,
  TranscriptFile,
  type TranscriptSource,
} from "@brimful/transcripts";
import { followWindows } from "../publishing/follow-windows.ts";
import { Publisher, type PublisherOptions } from "../publishing/publisher.ts";
import { readSettings } from "../settings/settings.ts";
import { userLimits, windowKey } from "../settings/windows.ts";
import type { Notify, OpenSession } from "./open-session.ts";

export interface WatchOptions extends PublisherOptions {
  /** A file to follow, or a transcript that never changes. */
  origin: string | TranscriptSource;
  onState(state: SessionState | "unreadable"): void;
}

/** Progress is sent in steps of this share of the file. */
const PROGRESS_STEP = 0.04;

/** A transcript that an agent writes in some terminal. It is followed, and never written to. */
export class WatchedSession implements OpenSession {
  readonly publisher: Publisher;
  readonly file: string | null = null;
  readonly #source: TranscriptSource;
  readonly #closing = new AbortController();

  constructor(private readonly options: WatchOptions) {
    const { origin, env } = options;
    this.publisher = new Publisher(options);
    this.#closing.signal.addEventListener(
      "abort",
      followWindows(env, () => this.recount()),
    );
    if (typeof origin !== "string") {
      this.#source = origin;
      this.#settle({ name: "ready" });
      return;
    }
    const file = new TranscriptFile(origin);
    this.file = origin;
    this.#source = file;
    const peeked = asSession(origin, peekTranscript);
    if (peeked) this.publisher.glimpse(peeked.state(origin, env, userLimits(peeked, this.#settings)));
    // Reading starts once the first client has been told of the glimpse.
    setImmediate(() => {
      if (this.#closing.signal.aborted) return;
      const stop = followFile(origin, () => this.#update(file));
      this.#closing.signal.addEventListener("abort", stop);
    });
  }

  announce(notify: Notify): void {
    this.publisher.announce(notify);
  }

  windowKey(): string {
    return windowKey(this.#source.transcript);
  }

  recount(): void {
    if (this.publisher.latest) this.#settle(this.publisher.phase);
  }

  close(): void {
    this.#closing.abort();
    this.publisher.close();
  }

  get #settings() {
    return readSettings(this.options.env).settings;
  }

  async #update(file: TranscriptFile): Promise<void> {
    const { signal } = this.#closing;
    try {
      const before = file.transcript;
      const updating = file.update((progress) => this.#progress(progress), signal);
      // A file that was replaced has its new transcript before the first pause.
      if (file.transcript !== before && this.publisher.latest) this.publisher.startOver();
      const hasChanged = await updating;
      if (signal.aborted) return;
      if (hasChanged || this.publisher.phase.name !== "ready") this.#settle({ name: "ready" });
    } catch (error) {
      if (signal.aborted) return;
      if (error instanceof MissingFileError) return this.publisher.setPhase({ name: "deleted" });
      this.publisher.setPhase({ name: "failed", message: (error as Error).message });
      this.options.onState("unreadable");
    }
  }

  #progress(progress: number): void {
    const { phase } = this.publisher;
    const isDue =
      phase.name === "loading" ? progress - phase.progress >= PROGRESS_STEP : phase.name === "failed";
    if (isDue) this.publisher.setPhase({ name: "loading", progress });
  }

  #settle(phase: SessionPhase): void {
    const source = this.#source;
    const state = source.state(this.options.env, userLimits(source.transcript, this.#settings));
    this.publisher.publish({ state, source }, phase);
  }
}
