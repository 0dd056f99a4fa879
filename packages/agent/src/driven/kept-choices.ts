import { type DrivenNote, readDrivenNote, writeDrivenNote } from "@brimful/sessions";
import type { Environment } from "@brimful/transcripts";
import type { Origin } from "./agent-link.ts";
import type { ConfiguredAgent } from "./agents.ts";
import type { Carried, Chosen } from "./modes.ts";
import { describeError } from "./problems.ts";
import { isUsedSince, sizeOf } from "./transcript-growth.ts";

/** All that decides which mode and model a run starts in. */
export interface Inheritance {
  /** The session's choices when Brimful last ran it. */
  own: Chosen | null;
  /** Whether the session has been used elsewhere since, or was never run here. */
  isUnknown: boolean;
  carried: Carried | null;
  /** The model of the transcript's last answer. */
  recordedModel: string | null;
}

export interface KeptOptions {
  agent: ConfiguredAgent;
  env: Environment;
  /** Given for a fork. */
  folder: string | undefined;
  onUnwritable(message: string): void;
}

const textOf = (chosen: Chosen | null) => JSON.stringify(chosen && [chosen.mode, chosen.others]);

/** Keeps one session's choices from one run to the next: in memory, and on disk once it can be resumed. */
export class KeptChoices {
  /** Waits for the next run. */
  carried: Carried | null = null;
  #kept: DrivenNote | null = null;
  #written: DrivenNote | null = null;
  #hasComplained = false;

  constructor(private readonly options: KeptOptions) {}

  get last(): Chosen | null {
    return this.#kept;
  }

  inheritance(origin: Origin, file: string | null): Omit<Inheritance, "recordedModel"> {
    const { agent, env } = this.options;
    if (origin.kind !== "resume") return { own: this.#kept, isUnknown: false, carried: this.carried };
    this.#kept ??= readDrivenNote(agent.id, origin.sessionId, env);
    const own = this.#kept;
    const isUnknown =
      !own || (file !== null && isUsedSince({ file, bytes: own.transcriptBytes }, agent.preset));
    return { own, isUnknown, carried: this.carried };
  }

  /** Call only while a run that has been given its choices is the transcript's writer. */
  keep({ mode, others }: Chosen, sessionId: string | null, file: string | null): void {
    this.carried = null;
    const folder = this.#kept?.folder ?? this.options.folder;
    this.#kept = { version: 1, mode, others, transcriptBytes: sizeOf(file), pid: process.pid, folder };
    if (sessionId !== null) this.#write(sessionId, this.#kept);
  }

  release(sessionId: string | null): void {
    if (sessionId !== null && this.#written && this.#kept)
      this.#write(sessionId, { ...this.#kept, pid: null });
  }

  #write(sessionId: string, stored: DrivenNote): void {
    const { agent, env, onUnwritable } = this.options;
    if (JSON.stringify(stored) === JSON.stringify(this.#written)) return;
    // Where two copies of the app run one session, the later choice stands, and not the later write.
    const onDisk = readDrivenNote(agent.id, sessionId, env);
    const isNewChoice = textOf(stored) !== textOf(this.#written);
    if (!isNewChoice && onDisk && textOf(onDisk) !== textOf(stored)) return;
    try {
      writeDrivenNote(agent.id, sessionId, stored, env);
      this.#written = stored;
    } catch (error) {
      if (!this.#hasComplained)
        onUnwritable(`The mode and model could not be stored: ${describeError(error)}`);
      this.#hasComplained = true;
    }
  }
}
