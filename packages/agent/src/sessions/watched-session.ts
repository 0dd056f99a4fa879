import { buildReport, labelOf, type SessionState } from "@brimful/core";
import type { SessionPhase, SessionStatus } from "@brimful/protocol";
import {
  asSession,
  type Environment,
  followFile,
  MissingFileError,
  peekTranscript,
  TranscriptFile,
  type TranscriptSource,
} from "@brimful/transcripts";
import { readSettings } from "../settings/settings.ts";
import { userLimits, windowKey } from "../settings/windows.ts";
import { bodyOf } from "./bodies.ts";
import { entriesOf, type Place, placesOf } from "./entries.ts";
import { type Notify, type OpenSession, sendAggregate, sendUsagePair } from "./open-session.ts";

export interface WatchOptions {
  sessionId: string;
  env: Environment;
  /** A file to follow, or a transcript that never changes. */
  origin: string | TranscriptSource;
  /** Reaches every client that has the session loaded. */
  broadcast: Notify;
  /** Called with each state of the whole transcript. */
  onState(state: SessionState): void;
}

/** Progress is sent in steps of this share of the file. */
const PROGRESS_STEP = 0.04;

/** A transcript that an agent writes in some terminal. It is followed, and never written to. */
export class WatchedSession implements OpenSession {
  readonly #source: TranscriptSource;
  readonly #closing = new AbortController();
  #phase: SessionPhase = { name: "loading", progress: 0 };
  #revision = 0;
  /** From the file's head and tail, for the meter to show while the rest is read. */
  #glimpse: SessionState | null = null;
  #whole: { state: SessionState; places: Place[] } | null = null;

  constructor(private readonly options: WatchOptions) {
    const { origin, env } = options;
    if (typeof origin !== "string") {
      this.#source = origin;
      this.#settle({ name: "ready" });
      return;
    }
    const file = new TranscriptFile(origin);
    this.#source = file;
    const peeked = asSession(origin, peekTranscript);
    this.#glimpse = peeked?.state(origin, env, userLimits(peeked, readSettings(env).settings)) ?? null;
    // Reading starts once the first client has been told of the glimpse.
    setImmediate(() => {
      if (this.#closing.signal.aborted) return;
      const stop = followFile(origin, () => this.#update(file));
      this.#closing.signal.addEventListener("abort", stop);
    });
  }

  announce(notify: Notify): void {
    const { sessionId } = this.options;
    if (this.#whole) sendUsagePair(notify, sessionId, this.#whole.state);
    else if (this.#glimpse) sendAggregate(notify, sessionId, this.#glimpse);
    notify("_brimful/status", this.#status());
  }

  entries(from: number, count: number) {
    const whole = this.#whole;
    const entries = whole
      ? entriesOf(whole.places.slice(from, from + count), whole.state.snapshot, this.#source)
      : [];
    return { revision: this.#revision, entries };
  }

  body(id: number) {
    const item = this.#source.transcript.ledger.items[id];
    return bodyOf(item && this.#source.blocksOf([item])[0]);
  }

  report() {
    return this.#whole && buildReport(this.#whole.state);
  }

  windowKey(): string {
    return windowKey(this.#source.transcript);
  }

  recount(): void {
    if (this.#whole && this.#phase.name !== "loading") this.#settle(this.#phase);
  }

  close(): void {
    this.#closing.abort();
  }

  async #update(file: TranscriptFile): Promise<void> {
    const { signal } = this.#closing;
    try {
      const hasChanged = await file.update((progress) => this.#progress(progress), signal);
      if (hasChanged || this.#phase.name !== "ready") this.#settle({ name: "ready" });
    } catch (error) {
      if (signal.aborted) return;
      const isDeleted = error instanceof MissingFileError;
      // What was read of a deleted file stays. A file that is now something else leaves nothing.
      if (!isDeleted) this.#whole = this.#glimpse = null;
      this.#announcePhase(
        isDeleted ? { name: "deleted" } : { name: "failed", message: (error as Error).message },
      );
    }
  }

  #progress(progress: number): void {
    const sent = this.#phase.name === "loading" ? this.#phase.progress : null;
    if (sent !== null && progress - sent >= PROGRESS_STEP) this.#announcePhase({ name: "loading", progress });
  }

  #announcePhase(phase: SessionPhase): void {
    this.#phase = phase;
    this.#revision++;
    this.options.broadcast("_brimful/status", this.#status());
  }

  #settle(phase: SessionPhase): void {
    const { env, broadcast, onState } = this.options;
    const state = this.#source.state(env, userLimits(this.#source.transcript, readSettings(env).settings));
    this.#whole = { state, places: placesOf(state.snapshot) };
    this.#phase = phase;
    this.#revision++;
    this.announce(broadcast);
    onState(state);
  }

  #status(): SessionStatus {
    const state = this.#whole?.state ?? this.#glimpse;
    const { model = null, gitBranch = null } = state?.snapshot.facts ?? {};
    return {
      sessionId: this.options.sessionId,
      phase: this.#phase,
      revision: this.#revision,
      entryCount: this.#whole?.places.length ?? 0,
      damagedLines: this.#whole?.state.damagedLines ?? 0,
      model: model && labelOf(model),
      gitBranch: gitBranch && labelOf(gitBranch),
    };
  }
}
