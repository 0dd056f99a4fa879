import { createHash } from "node:crypto";
import { abbreviateHome, buildUsageUpdate, labelOf, type SessionState } from "@brimful/core";
import type { Notifications, SessionSummary } from "@brimful/protocol";
import { type Environment, type FoundFile, homeOf, watchTranscripts } from "@brimful/transcripts";
import { folderOfSession } from "../driven/stored-session.ts";
import { followWindows } from "../publishing/follow-windows.ts";
import { readSettings } from "../settings/settings.ts";
import { listSession, titleOf } from "./listing.ts";

/** Files are looked at for this long at a stretch, newest first. */
const SLICE_MS = 20;

/** An agent that was killed never writes the end of its turn. */
const WORKING_MS = 10 * 60_000;

export const sessionIdOf = (path: string) =>
  createHash("sha256").update(path).digest("base64url").slice(0, 16);

export function summaryOf(
  sessionId: string,
  state: SessionState,
  updatedAt: number,
  env: Environment,
): SessionSummary {
  const { parentId, isSubagent, isWorking } = state.snapshot.facts;
  const cwd = folderOfSession(state.agent.id, state.snapshot.facts, env);
  return {
    sessionId,
    agent: state.agent.id,
    agentLabel: state.agent.label,
    title: titleOf(state),
    cwd: cwd && labelOf(abbreviateHome(cwd, homeOf(env))),
    updatedAt,
    transcriptId: state.id,
    parentTranscriptId: parentId,
    isSubagent,
    isSample: false,
    isWorking: isWorking && Date.now() - updatedAt < WORKING_MS,
    usage: buildUsageUpdate(state),
  };
}

/** The sessions on disk, kept up to date. Only these, and files that were opened by name, can be loaded. */
export class SessionList {
  readonly #files = new Map<string, FoundFile>();
  readonly #summaries = new Map<string, SessionSummary>();
  /** States from whole transcripts, which know more than a head and tail, while their sessions are open. */
  readonly #refined = new Map<string, SessionState>();
  /** Newest last. */
  #waiting: string[] = [];
  readonly #noticed = new Set<string>();
  #slice: NodeJS.Immediate | undefined;
  readonly #stops: (() => void)[];

  constructor(
    private readonly env: Environment,
    private readonly onChange: (change: Notifications["_brimful/sessions_changed"]) => void,
  ) {
    this.#stops = [
      watchTranscripts(env, (path, updatedAt) => this.notice(path, updatedAt)),
      followWindows(env, () => this.recount()),
    ];
  }

  /** Newest first. */
  get files(): FoundFile[] {
    return [...this.#files.values()].sort((a, b) => b.updatedAt - a.updatedAt);
  }

  pathOf(sessionId: string): string | undefined {
    return this.#files.get(sessionId)?.path;
  }

  /** Those that are known so far, with the given one among them. */
  summaries(including: string | null): SessionSummary[] {
    if (including !== null && !this.#summaries.has(including)) this.#noticed.add(including);
    this.#work(including);
    return [...this.#summaries.values()];
  }

  /** A null time means that the file is gone. */
  notice(path: string, updatedAt: number | null): void {
    const sessionId = sessionIdOf(path);
    if (updatedAt === null) this.#files.delete(sessionId);
    else this.#files.set(sessionId, { path, updatedAt });
    this.#schedule(sessionId);
  }

  /** Null forgets the state, and leaves the summary as it is until the file changes. */
  refine(sessionId: string, state: SessionState | "unreadable" | null): void {
    if (state === null || state === "unreadable") this.#refined.delete(sessionId);
    else this.#refined.set(sessionId, state);
    if (state !== null) this.#schedule(sessionId);
  }

  /** Works every summary out again after the settings have changed. */
  recount(): void {
    for (const sessionId of this.#files.keys()) this.#schedule(sessionId);
  }

  close(): void {
    for (const stop of this.#stops) stop();
    clearImmediate(this.#slice);
  }

  #schedule(sessionId: string): void {
    this.#noticed.add(sessionId);
    this.#slice ??= setImmediate(() => this.#work(null));
  }

  #work(first: string | null): void {
    clearImmediate(this.#slice);
    if (this.#noticed.size > 0) {
      const timeOf = (id: string) =>
        id === first ? Number.MAX_VALUE : (this.#files.get(id)?.updatedAt ?? 0);
      this.#waiting = [...new Set([...this.#waiting, ...this.#noticed])].sort(
        (a, b) => timeOf(a) - timeOf(b),
      );
      this.#noticed.clear();
    }
    const { settings } = readSettings(this.env);
    const changed: SessionSummary[] = [];
    const removed: string[] = [];
    for (
      const until = performance.now() + SLICE_MS;
      this.#waiting.length > 0 && performance.now() < until;
    ) {
      const sessionId = this.#waiting.pop() as string;
      const file = this.#files.get(sessionId);
      const state = file && (this.#refined.get(sessionId) ?? listSession(file, this.env, settings)?.state);
      const summary = state && summaryOf(sessionId, state, file.updatedAt, this.env);
      if (summary) this.#summaries.set(sessionId, summary);
      if (summary) changed.push(summary);
      else if (this.#summaries.delete(sessionId)) removed.push(sessionId);
    }
    this.#slice = this.#waiting.length > 0 ? setImmediate(() => this.#work(null)) : undefined;
    if (changed.length + removed.length > 0) this.onChange({ changed, removed });
  }
}
