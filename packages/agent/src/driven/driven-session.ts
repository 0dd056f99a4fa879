import { ACP_AGENT, abbreviateHome, labelOf, pathShortener } from "@brimful/core";
import { type DrivenState, isInTurn, type SessionSummary, type UsageUpdate } from "@brimful/protocol";
import { type Environment, homeOf, TranscriptFile } from "@brimful/transcripts";
import { CD_DESCRIPTION } from "../folders/index.ts";
import type { Reading } from "../publishing/live-count.ts";
import { Publisher } from "../publishing/publisher.ts";
import type { RelayedSession } from "../relay/index.ts";
import type { Notify, OpenSession } from "../sessions/open-session.ts";
import { sessionIdOf, summaryOf } from "../sessions/session-list.ts";
import type { Origin } from "./agent-link.ts";
import { type ConfiguredAgent, configuredAgent } from "./agents.ts";
import { DrivenConversation } from "./driven-conversation.ts";
import { Driver } from "./driver.ts";
import { KeptChoices } from "./kept-choices.ts";
import type { Carried } from "./modes.ts";

/** What to drive. */
export interface Drive {
  agent: ConfiguredAgent;
  folder: string;
  origin: Origin;
  /** For a session on disk: its file, and what has been read of it, to show while the agent starts. */
  file?: string | undefined;
  reading?: Reading | undefined;
  carried?: Carried | null;
}

export interface DrivenOptions extends Drive {
  sessionId: string;
  env: Environment;
  broadcast: Notify;
  onSummary(): void;
}

/** The list is told of a change no more often than this, since it sorts every session for each. */
const SUMMARY_MS = 200;

function asReported(update: UsageUpdate, { cost }: UsageUpdate): UsageUpdate {
  const brimful =
    update._meta && ({ ...update._meta.brimful, basis: "reported", forecastTokens: 0 } as const);
  return { ...update, cost, _meta: brimful && { brimful } };
}

/** A session whose agent Brimful runs. It lasts until it is released, whether or not a page shows it. */
export class DrivenSession implements OpenSession {
  readonly sessionId: string;
  readonly folder: string;
  readonly publisher: Publisher;
  readonly conversation: DrivenConversation;
  readonly driver: Driver;
  agent: ConfiguredAgent;
  file: string | null;
  /** The `/cd` that is waiting for the turn to end, or opening its session. */
  move: { isOpening: boolean } | null = null;
  readonly kept: KeptChoices;
  #origin: Origin;
  #figures: RelayedSession | null = null;
  #firstPrompt: string | null = null;
  #updatedAt = Date.now();
  #sentState = "";
  #stateTimer: NodeJS.Immediate | undefined;
  #summaryTimer: NodeJS.Timeout | undefined;
  #isClosed = false;

  constructor(private readonly options: DrivenOptions) {
    const { sessionId, agent, folder, origin, env, file = null, reading } = options;
    const broadcast = this.#amending((...message) => this.#isClosed || options.broadcast(...message));
    this.sessionId = sessionId;
    this.folder = folder;
    this.agent = agent;
    this.file = file;
    this.#origin = origin;
    this.publisher = new Publisher({ sessionId, env, broadcast, onState: () => this.#changed() });
    this.publisher.phase = { name: "ready" };
    this.conversation = new DrivenConversation({
      publisher: this.publisher,
      shortener: () => {
        const state = this.publisher.latest?.state ?? this.driver.link?.figures?.state();
        return state ? pathShortener(state, homeOf(env)) : (label) => label;
      },
      isInTurn: () => isInTurn(this.driver.activity),
      waitsForUser: (callId) => this.driver.permissions.isAbout(callId),
      onStreamed: (entry) => broadcast("_brimful/streamed", { sessionId, entry }),
    });
    this.kept = new KeptChoices({
      agent,
      env,
      folder: origin.kind === "fork" ? folder : undefined,
      onUnwritable: (message) => this.conversation.live.addNote(message, true),
    });
    this.kept.carried = options.carried ?? null;
    this.driver = new Driver({
      folder,
      conversation: this.conversation,
      file: () => this.file,
      inheritance: () => ({
        ...this.kept.inheritance(this.#origin, this.file),
        recordedModel: this.publisher.latest?.state.snapshot.facts.model ?? null,
      }),
      onRecorded: (file) => {
        this.file = file;
      },
      onTurnEnd: () => this.#keepChoices(),
      onFigures: (figures) => this.#publish(figures),
      onChange: () => this.#changed(),
    });
    if (reading) this.publisher.publish(reading);
    this.driver.start(agent, origin);
  }

  /** The agent's own id for it, once there is one. */
  get agentSessionId(): string | null {
    return this.driver.link?.sessionId ?? (this.#origin.kind === "resume" ? this.#origin.sessionId : null);
  }

  /** The same id, once the agent has something to resume or to fork. */
  get savedId(): string | null {
    const writesNoFile = this.publisher.latest?.state.agent === ACP_AGENT || this.agent.kind === ACP_AGENT;
    const hasKeptWork = this.driver.hasWorked && (writesNoFile || this.file !== null);
    const isSaved = this.#origin.kind !== "new" || this.#hasHistory || hasKeptWork;
    return isSaved ? this.agentSessionId : null;
  }

  get watchedId(): string | null {
    return this.file && sessionIdOf(this.file);
  }

  get summary(): SessionSummary {
    const { sessionId, agent, folder, driver } = this;
    const { env } = this.options;
    const state = this.publisher.latest?.state;
    const recorded = state && summaryOf(sessionId, state, this.#updatedAt, env);
    const { activity, permissions } = driver;
    const profile = state && state.agent !== ACP_AGENT ? state.agent : agent.kind;
    const waitsFor = permissions.count > 0 ? "permission" : activity === "stopped" ? "restart" : null;
    return {
      sessionId,
      agent: profile.id,
      agentLabel: profile.label,
      title: driver.announced.title ?? state?.snapshot.facts.title ?? this.#firstPrompt ?? "New session",
      cwd: labelOf(abbreviateHome(folder, homeOf(env))),
      updatedAt: this.#updatedAt,
      transcriptId: this.agentSessionId ?? sessionId,
      parentTranscriptId: null,
      isSubagent: false,
      isSample: false,
      isWorking: isInTurn(activity),
      usage: recorded?.usage ?? { sessionUpdate: "usage_update", used: 0, size: 0 },
      driven: { agentName: agent.name, waitsFor },
    };
  }

  /** A stopped agent is started again first. */
  prompt(text: string): void {
    if (this.move?.isOpening)
      throw new Error("This session is moving to another folder, so nothing was sent.");
    this.restart();
    this.driver.prompt(this.agent, text);
    this.#firstPrompt ??= labelOf(text);
  }

  takeUnsent(): string | null {
    const text = this.driver.unsent.splice(0).join("\n\n");
    this.#changed();
    return text || null;
  }

  restart(): void {
    const { driver, savedId } = this;
    if (driver.activity !== "stopped") return;
    this.agent = configuredAgent(this.agent.id, this.options.env);
    const canReopen = savedId !== null && (!driver.link?.initialized || driver.link.canReopen);
    if (driver.hasWorked && !canReopen) {
      this.conversation.live.addNote(
        `${this.agent.name} cannot reopen this session, so it starts afresh here.`,
      );
      driver.hasWorked = false;
      this.#origin = { kind: "new" };
    } else if (savedId !== null) {
      this.#origin = { kind: "resume", sessionId: savedId, hasTranscript: this.file !== null };
    }
    driver.start(this.agent, this.#origin);
  }

  announce(notify: Notify): void {
    notify("_brimful/driven", this.#state);
    this.publisher.announce(this.#amending(notify));
  }

  windowKey(): string {
    if (!this.#figures) throw new Error("The window can be set once the agent has answered.");
    return this.#figures.windowKey();
  }

  recount(): void {
    this.driver.link?.recount();
    if (this.driver.problem && this.#figures) this.#publish(this.#figures);
  }

  close(): void {
    if (this.driver.isRunning) this.#keepChoices();
    this.kept.release(this.savedId);
    this.#isClosed = true;
    clearImmediate(this.#stateTimer);
    clearTimeout(this.#summaryTimer);
    this.publisher.close();
    this.conversation.close();
    this.driver.close();
  }

  get #hasHistory(): boolean {
    return this.file !== null && (this.publisher.latest?.places.length ?? 0) > 0;
  }

  get #state(): DrivenState {
    const { activity, problem, permissions, announced, choices, unsent } = this.driver;
    const { plan, commands } = announced;
    return {
      sessionId: this.sessionId,
      agentName: this.agent.name,
      activity,
      problem,
      permission: permissions.oldest,
      permissionCount: permissions.count,
      plan,
      choices: choices.list,
      commands: [
        { name: "cd", description: CD_DESCRIPTION },
        ...commands.filter(({ name }) => name !== "cd"),
      ],
      hasUnsentPrompt: unsent.length > 0,
      hasFigures: this.publisher.latest !== null,
      watchedId: this.watchedId,
    };
  }

  /** The publisher knows only the ledger: neither the streamed rows, nor that a total is the agent's own. */
  #amending(notify: Notify): Notify {
    return (method, params) => {
      const reported = this.#figures?.path === "baseline" && this.#figures.reported;
      if (method === "_brimful/status")
        notify(method, { ...params, entryCount: this.conversation.entryCount });
      else if (reported && "update" in params)
        notify(method, { ...params, update: asReported(params.update as UsageUpdate, reported) });
      else notify(method, params);
    };
  }

  #publish(figures: RelayedSession): void {
    if (this.#isClosed) return;
    const { source } = figures;
    const statedCost = figures.reported?.cost;
    this.#figures = figures;
    if (source instanceof TranscriptFile) this.file = source.path;
    // An agent's own figure may leave out what the session cost before this run.
    const isWhole = this.#origin.kind === "new" || figures.path === "baseline";
    const isUsable = isWhole && statedCost?.currency === "USD";
    const cost = isUsable ? { amount: statedCost.amount, isListPrice: false, isAtLeast: false } : undefined;
    this.publisher.publish({ state: figures.state(), source }, { name: "ready" }, cost);
  }

  #keepChoices(): void {
    if (!this.#isClosed) this.kept.keep(this.driver.choices.chosen, this.savedId, this.file);
  }

  #changed(): void {
    if (this.#isClosed) return;
    this.#updatedAt = Date.now();
    this.#stateTimer ??= setImmediate(() => {
      if (this.driver.isRunning) this.#keepChoices();
      const state = this.#state;
      const text = JSON.stringify(state);
      if (text !== this.#sentState) this.options.broadcast("_brimful/driven", state);
      this.#sentState = text;
      this.#stateTimer = undefined;
    });
    this.#summaryTimer ??= setTimeout(() => {
      this.#summaryTimer = undefined;
      this.options.onSummary();
    }, SUMMARY_MS);
  }
}
