import { setImmediate as nextTurn } from "node:timers/promises";
import type { PromptResponse, SessionUpdate, StopReason } from "@agentclientprotocol/sdk";
import { labelOf } from "@brimful/core";
import type { Activity, AgentProblem, DrivenState, PlanStep } from "@brimful/protocol";
import type { RelayedSession } from "../relay/index.ts";
import { AgentLink, type Origin } from "./agent-link.ts";
import type { ConfiguredAgent } from "./agents.ts";
import { Choices } from "./choices.ts";
import type { DrivenConversation } from "./driven-conversation.ts";
import { describeRequest } from "./permission-request.ts";
import { isRejection, Permissions } from "./permissions.ts";
import {
  crashProblem,
  describeError,
  describeExit,
  missingProblem,
  needsSignIn,
  signInProblem,
  startProblem,
} from "./problems.ts";

const ENDINGS: Partial<Record<StopReason, string>> = {
  cancelled: "You stopped this turn.",
  max_tokens: "The answer reached the model's output limit.",
  max_turn_requests: "The turn reached the agent's limit on requests.",
  refusal: "The model declined to go on.",
};

export interface DriverOptions {
  folder: string;
  conversation: DrivenConversation;
  onFigures(figures: RelayedSession): void;
  onChange(): void;
}

interface Turn {
  text: string;
  /** Whether the agent has shown any sign of working on the prompt. */
  isAccepted: boolean;
  isSent: boolean;
  isCancelled: boolean;
  isCompacting: boolean;
}

/** Runs one session's agent and its turns, and holds all that a page must find again after a reload. */
export class Driver {
  readonly choices = new Choices();
  readonly permissions = new Permissions(() => this.#changed());
  link: AgentLink | null = null;
  problem: AgentProblem | null = null;
  plan: PlanStep[] = [];
  commands: DrivenState["commands"] = [];
  title: string | null = null;
  /** Prompts that the agent never accepted, until a page takes them back. */
  unsent: string[] = [];
  /** Whether the agent has taken a prompt, so that it has something to resume. */
  hasWorked = false;
  /** Resolves, and never rejects, when the start or the turn that is under way has ended. */
  settled: Promise<unknown> = Promise.resolve();
  /** A run that was stopped over a problem. Its exit is no crash, and may come after a restart. */
  #givenUp: AgentLink | null = null;
  #isStarting = false;
  #isReplaying = false;
  #isClosed = false;
  #turn: Turn | null = null;

  constructor(private readonly options: DriverOptions) {}

  get activity(): Activity {
    const turn = this.#turn;
    if (turn) return turn.isCancelled ? "cancelling" : turn.isCompacting ? "compacting" : "working";
    if (this.#isStarting) return "starting";
    return this.problem ? "stopped" : "idle";
  }

  start(agent: ConfiguredAgent, origin: Origin): void {
    this.problem = null;
    this.#isStarting = true;
    this.choices.remember();
    this.settled = this.#start(agent, origin)
      .catch((error: unknown) => startProblem(agent, this.options.folder, describeError(error), ""))
      .then((problem) => {
        this.#isStarting = this.#isReplaying = false;
        if (problem) this.#fail(problem);
        this.#changed();
      });
    this.options.onChange();
  }

  /** A prompt that comes while the agent is starting waits for it. */
  prompt(agent: ConfiguredAgent, text: string): void {
    if (this.#turn) throw new Error(`${agent.name} is still working. Wait for it, or stop the turn.`);
    const turn = { text, isAccepted: false, isSent: false, isCancelled: false, isCompacting: false };
    this.#turn = turn;
    this.settled = this.settled.then(async () => {
      if (this.#turn !== turn) return;
      if (!this.problem) await this.#run(agent, turn);
      this.#endTurn(turn);
    });
    this.#changed();
  }

  cancel(): void {
    const { link } = this;
    const turn = this.#turn;
    if (!turn) return;
    if (!turn.isSent) {
      this.#endTurn(turn);
      return;
    }
    if (turn.isCancelled) link?.stop();
    else if (link?.sessionId)
      link.requests.notify("session/cancel", { sessionId: link.sessionId }).catch(() => {});
    turn.isCancelled = true;
    this.permissions.cancelAll();
    this.#changed();
  }

  async choose(id: string, value: string): Promise<void> {
    const { link } = this;
    if (!link?.sessionId || this.problem || this.#isStarting) throw new Error("The agent is not running.");
    await this.choices.choose(link.requests, link.sessionId, id, value).catch((error: unknown) => {
      throw new Error(describeError(error));
    });
    this.options.onChange();
  }

  close(): void {
    this.#isClosed = true;
    this.link?.finish();
  }

  async #start(agent: ConfiguredAgent, origin: Origin): Promise<AgentProblem | null> {
    const { folder, conversation } = this.options;
    // Two runs must never write one transcript.
    await this.link?.exited;
    const missing = await missingProblem(agent, folder);
    if (missing || this.#isClosed) return missing;
    const link = this.#connect(agent);
    try {
      await link.initialize();
      conversation.live.setAdapter(link.initialized?.agentInfo?.name ?? null);
      this.#isReplaying = origin.kind !== "new";
      const isReplayed = link.replays(origin);
      this.choices.readOpening(await link.open(origin));
      if (isReplayed && link.figures?.path === "baseline") conversation.live.remove(() => true);
      this.#mark();
      await this.#restoreChoices(agent, link);
    } catch (error) {
      if (needsSignIn(error)) return signInProblem(agent, link.initialized?.authMethods ?? []);
      const cause = link.isClosed ? describeExit(await link.exited) : describeError(error);
      return startProblem(agent, folder, cause, link.stderr);
    }
    void link.exited.then((exit) => {
      if (link !== this.#givenUp) this.#fail(crashProblem(agent, exit, link.stderr));
    });
    return null;
  }

  async #restoreChoices({ name }: ConfiguredAgent, link: AgentLink): Promise<void> {
    const hasItsMode = await this.choices.restore(link.requests, link.sessionId ?? "");
    if (link.isClosed && !hasItsMode) throw new Error("It stopped.");
    this.choices.forget();
    if (hasItsMode) return;
    const note = `${name} could not be put back in its earlier mode. Check the mode before you send.`;
    this.options.conversation.live.addNote(note, true);
    this.cancel();
  }

  #connect(agent: ConfiguredAgent): AgentLink {
    const { folder, conversation, onFigures } = this.options;
    const { live } = conversation;
    this.link = new AgentLink({
      agent,
      folder,
      onFigures,
      onUpdate: (update) => this.#read(update),
      onProblem: (message) => live.addNote(message, true),
      onPermission: async (request, signal) => {
        if (this.#turn?.isCancelled) return { outcome: { outcome: "cancelled" } };
        this.#accept();
        const { toolCallId } = request.toolCall;
        const shown = describeRequest(request, live, folder, conversation.shorten);
        const answer = await this.permissions.ask(shown, toolCallId, signal);
        if (isRejection(request, answer)) live.reject(toolCallId);
        return answer;
      },
    });
    return this.link;
  }

  async #run(agent: ConfiguredAgent, turn: Turn): Promise<void> {
    const { text } = turn;
    const { link } = this;
    const { live } = this.options.conversation;
    if (!link?.sessionId) return;
    this.#mark();
    const row = live.addPrompt(text);
    if (this.plan.every(({ status }) => status === "completed")) this.plan = [];
    turn.isSent = true;
    try {
      const prompt = { sessionId: link.sessionId, prompt: [{ type: "text" as const, text }] };
      // The updates that came just before the response may not have been handled yet.
      const { stopReason } = await link.requests
        .request<PromptResponse>("session/prompt", prompt)
        .finally(nextTurn);
      turn.isAccepted = true;
      const ending = ENDINGS[stopReason];
      if (ending) live.addNote(ending);
    } catch (error) {
      if (link.isClosed) await link.exited;
      else if (needsSignIn(error)) this.#fail(signInProblem(agent, link.initialized?.authMethods ?? []));
      else live.addNote(describeError(error), true);
      if (!turn.isAccepted) live.remove((each) => each === row);
    }
  }

  #endTurn({ text, isAccepted }: Turn): void {
    if (!isAccepted) this.unsent.push(text);
    this.hasWorked ||= isAccepted;
    this.#turn = null;
    this.permissions.cancelAll();
    this.options.conversation.live.endTurn();
    this.#changed();
  }

  #read(update: SessionUpdate): void {
    if (!this.#isReplaying && this.options.conversation.live.read(update)) {
      this.#accept();
      return;
    }
    this.choices.readUpdate(update);
    if (update.sessionUpdate === "plan") {
      this.plan = update.entries.map(({ content, status }) => ({ text: content.slice(0, 1000), status }));
    } else if (update.sessionUpdate === "available_commands_update") {
      this.commands = update.availableCommands.map(({ name, description }) => ({
        name,
        description: labelOf(description),
      }));
    } else if (update.sessionUpdate === "session_info_update" && update.title) {
      this.title = labelOf(update.title);
    } else if (update.sessionUpdate === "compaction_update" && this.#turn) {
      this.#turn.isCompacting = update.status === "in_progress";
    }
    this.options.onChange();
  }

  #accept(): void {
    if (this.#turn?.isSent) this.#turn.isAccepted = true;
  }

  #mark(): void {
    const figures = this.link?.figures;
    const items = figures?.source.transcript.ledger.items.length ?? 0;
    this.options.conversation.live.mark({ items, isTranscript: figures?.path === "transcript" });
  }

  #fail(problem: AgentProblem): void {
    this.problem = problem;
    this.#givenUp = this.link;
    this.link?.stop();
    this.permissions.cancelAll();
    this.options.conversation.live.endTurn();
    this.#changed();
  }

  #changed(): void {
    this.options.conversation.touch();
    this.options.onChange();
  }
}
