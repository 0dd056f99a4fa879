import { breakdownOf, type SessionState } from "@brimful/core";
import { BREAKDOWN_METHOD, type UsageUpdate } from "@brimful/protocol";
import type { Environment, TranscriptFile, TranscriptSource } from "@brimful/transcripts";
import { type Notify, sendUsagePair } from "../sessions/open-session.ts";
import { readSettings } from "../settings/settings.ts";
import { windowKey } from "../settings/windows.ts";
import type { BaselineSource } from "./baseline-source.ts";

/** What the host of a relay may know of one of its sessions. */
export interface RelayedSession {
  /** `waiting` is for the transcript of an agent that usually writes one. No usage is sent meanwhile. */
  readonly path: "waiting" | "transcript" | "baseline";
  /** For bodies and items. It is another object once `path` has changed. */
  readonly source: TranscriptSource;
  /** False until there is a total to show. */
  readonly hasFigures: boolean;
  /** The agent's latest `usage_update`, with the latest cost that it gave. */
  readonly reported: UsageUpdate | null;
  state(): SessionState;
  /** The key that a window set for this session is stored under. */
  windowKey(): string;
  /** Sends the current usage pair, if there is one, as to a client that has just connected. */
  announce(notify: Notify): void;
}

/** A session's figures, from whichever source it has. */
export class SessionFigures implements RelayedSession {
  reported: UsageUpdate | null = null;
  /** False until it is known whether the agent reports usage, so that no estimate comes before its figure. */
  mayEstimate = false;
  /** Grows with each response and compaction in the transcript. It is -1 until one has been read. */
  progress = -1;
  #read: { file: TranscriptFile; state: SessionState } | null = null;

  constructor(
    private readonly session: { sessionId: string; agentName: string | null; env: Environment },
    public path: RelayedSession["path"],
    public baseline: BaselineSource,
  ) {}

  get source(): TranscriptSource {
    return this.#transcript?.file ?? this.baseline;
  }

  get hasFigures(): boolean {
    return this.path === "baseline" ? this.reported !== null || this.mayEstimate : this.path === "transcript";
  }

  /** Whether the agent's own `usage_update` reaches the client. */
  get passesUsage(): boolean {
    return this.path === "baseline" && this.#userWindow(this.windowKey()) === undefined;
  }

  /** Takes the state of a file that is not being read. */
  read(file = this.#read?.file): void {
    if (!file) return;
    const state = file.state(this.session.env, this.#limits(windowKey(file.transcript)));
    this.#read = { file, state };
    this.progress = state.snapshot.responses.length + state.snapshot.compactions;
  }

  state(): SessionState {
    if (this.#transcript) return this.#transcript.state;
    this.baseline.used = this.reported?.used ?? (this.path === "waiting" ? 0 : null);
    return this.baseline.state(this.session.env, this.#limits(this.windowKey()));
  }

  windowKey(): string {
    const file = this.#transcript?.file;
    return file ? windowKey(file.transcript) : `acp/${this.session.agentName ?? "default"}`;
  }

  announce(notify: Notify): void {
    if (!this.hasFigures) return;
    const { sessionId } = this.session;
    const state = this.state();
    if (this.reported && this.passesUsage) {
      notify("session/update", { sessionId, update: this.reported });
      notify(BREAKDOWN_METHOD, { sessionId, breakdown: breakdownOf(state.snapshot.holdings.totals) });
      return;
    }
    sendUsagePair(notify, sessionId, state, this.reported?.cost);
  }

  get #transcript() {
    return this.path === "transcript" ? this.#read : null;
  }

  #userWindow(key: string): number | undefined {
    return readSettings(this.session.env).settings.windows[key];
  }

  #limits(key: string) {
    return { userWindow: this.#userWindow(key), agentWindow: this.reported?.size || undefined };
  }
}
