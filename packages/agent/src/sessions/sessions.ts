import { statSync } from "node:fs";
import type { RequestResults } from "@brimful/protocol";
import { type Environment, newestSession, type TranscriptSource } from "@brimful/transcripts";
import { createSample } from "../sample/sample.ts";
import { changeSettings, type Settings } from "../settings/settings.ts";
import type { Notify, OpenSession } from "./open-session.ts";
import { SessionList, sessionIdOf, summaryOf } from "./session-list.ts";
import { WatchedSession } from "./watched-session.ts";

export interface HostOptions {
  /** A transcript that the user named. */
  file: string | null;
  cwd: string;
  env: Environment;
}

const SAMPLE_ID = "sample";

interface Loaded {
  session: OpenSession;
  clients: Set<Notify>;
  /** Those of the clients that show the session itself, and not only its popover on the board. */
  viewers: Set<Notify>;
}

/** Every session that the agent process can show, shared by its clients. */
export class Sessions {
  readonly #list: SessionList;
  readonly #clients = new Set<Notify>();
  readonly #open = new Map<string, Loaded>();
  #sample: TranscriptSource | null = null;

  constructor(private readonly options: HostOptions) {
    this.#list = new SessionList(options.env, (change) => {
      for (const notify of this.#clients) notify("_brimful/sessions_changed", change);
    });
    const { file } = options;
    if (file !== null) this.#list.notice(file, statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  }

  /** From now on the client hears of changes to the list. */
  list(client: Notify): RequestResults["_brimful/sessions"] {
    const { file, cwd, env } = this.options;
    const { files } = this.#list;
    const path = file ?? newestSession(files, cwd) ?? newestSession(files);
    const initialSessionId = path === undefined ? SAMPLE_ID : sessionIdOf(path);
    const sessions = this.#list.summaries(initialSessionId);
    if (path === undefined) this.#sample ??= createSample();
    if (this.#sample)
      sessions.push({ ...summaryOf(SAMPLE_ID, this.#sample.state(env), Date.now(), env), isSample: true });
    this.#clients.add(client);
    return { sessions, initialSessionId };
  }

  load(sessionId: string, client: Notify, isGlance = false): void {
    const open = this.#open.get(sessionId) ?? this.#watch(sessionId);
    open.clients.add(client);
    // The sample is made up, so there is nothing to learn from uploading it.
    if (!isGlance && sessionId !== SAMPLE_ID) open.viewers.add(client);
    open.session.publisher.allowCounting(open.viewers.size > 0);
    open.session.announce(client);
  }

  get(sessionId: string): OpenSession {
    const session = this.#open.get(sessionId)?.session;
    if (!session) throw new Error("That session is not loaded.");
    return session;
  }

  unload(sessionId: string, client: Notify): void {
    const open = this.#open.get(sessionId);
    if (!open?.clients.delete(client)) return;
    open.viewers.delete(client);
    open.session.publisher.allowCounting(open.viewers.size > 0);
    if (open.clients.size > 0) return;
    open.session.close();
    this.#open.delete(sessionId);
    this.#list.refine(sessionId, null);
  }

  leave(client: Notify): void {
    this.#clients.delete(client);
    for (const sessionId of this.#open.keys()) this.unload(sessionId, client);
  }

  async setWindow(sessionId: string, tokens: number | null): Promise<void> {
    const key = this.get(sessionId).windowKey();
    await this.changeSettings(({ windows }) => {
      if (tokens === null) delete windows[key];
      else windows[key] = tokens;
    });
  }

  async changeSettings(change: (settings: Settings) => void): Promise<void> {
    await changeSettings(this.options.env, change);
    for (const { session } of this.#open.values()) {
      session.publisher.forgetCountFailure();
      session.recount();
    }
    this.#list.recount();
  }

  close(): void {
    for (const { session } of this.#open.values()) session.close();
    this.#list.close();
  }

  #watch(sessionId: string): Loaded {
    const origin = sessionId === SAMPLE_ID ? this.#sample : this.#list.pathOf(sessionId);
    if (!origin) throw new Error("There is no such session.");
    const clients = new Set<Notify>();
    const session = new WatchedSession({
      sessionId,
      origin,
      env: this.options.env,
      broadcast: (method, params) => {
        for (const notify of clients) notify(method, params);
      },
      onState: (state) => this.#list.refine(sessionId, state),
    });
    const open = { session, clients, viewers: new Set<Notify>() };
    this.#open.set(sessionId, open);
    return open;
  }
}
