import { breakdownParamsSchema, isBreakdownMethod, usageUpdateSchema } from "@brimful/protocol";
import type { Environment } from "@brimful/transcripts";
import type { Notify } from "../sessions/open-session.ts";
import { type Opening, openingOf } from "./acp-content.ts";
import { withContextCommand } from "./context-command.ts";
import { isFromSubagent } from "./known-agents.ts";
import { agentNameOf, type Fields, lineOf, type Message, type RequestId } from "./messages.ts";
import { SessionMeter } from "./session-meter.ts";

/** An agent that has listed no commands by then is taken to have none. */
const COMMANDS_MS = 1000;

export interface SessionsOptions {
  env: Environment;
  toClient(line: Buffer): void;
  onChange: ((sessionId: string) => void) | undefined;
  onFault(error: unknown): void;
}

/** Called before a response is passed on. The response waits for a promise that it returns. */
type OnResponse = (response: Message, json: unknown) => Promise<void> | void;

/** Follows the requests that open, use and close sessions, and keeps a meter for each session. */
export class RelaySessions {
  readonly meters = new Map<string, SessionMeter>();
  readonly #pending = new Map<RequestId, OnResponse>();
  /** Sessions that have been asked for, and whose ids have not been given yet. */
  readonly #opening = new Set<Opening>();
  readonly #unadvertised = new Map<string, NodeJS.Timeout | null>();
  #agentName: string | null = null;

  constructor(private readonly options: SessionsOptions) {}

  readonly notify: Notify = (method, params) => this.options.toClient(lineOf({ method, params }));

  readRequest({ id, method, params }: Message): void {
    const onResponse = id === undefined ? undefined : this.#expect(method, params);
    if (id !== undefined && onResponse) this.#pending.set(id, onResponse);
  }

  readResponse(response: Message, json: unknown): Promise<void> | void {
    if (response.id === undefined) return;
    const onResponse = this.#pending.get(response.id);
    this.#pending.delete(response.id);
    return onResponse?.(response, json);
  }

  /** Returns what the client gets in the line's place: itself, another line, or nothing. */
  readNotification({ method = "", params }: Message, json: unknown, line: Buffer): Buffer | null {
    const { sessionId, update } = params ?? {};
    if (sessionId === undefined) return line;
    const [opening] = this.#opening;
    const meter = this.meters.get(sessionId) ?? (opening && update && this.#open(sessionId, opening));
    if (!meter) return line;
    if (isBreakdownMethod(method)) {
      const breakdown = breakdownParamsSchema.safeParse(params).data?.breakdown;
      if (breakdown) meter.readBreakdown(breakdown);
    }
    if (method !== "session/update" || !update) return line;
    if (update.sessionUpdate === "available_commands_update") {
      this.#stopAdvertising(sessionId);
      const availableCommands = withContextCommand(update.availableCommands);
      return lineOf({ ...(json as object), params: { ...params, update: { ...update, availableCommands } } });
    }
    if (update.sessionUpdate !== "usage_update") {
      if (!isFromSubagent(update)) meter.readUpdate(update);
      return line;
    }
    const usage = isFromSubagent(update) ? undefined : usageUpdateSchema.safeParse(update).data;
    return (usage ? meter.readUsage(usage, line) : meter.figures.path === "baseline") ? line : null;
  }

  close(): void {
    for (const sessionId of this.meters.keys()) this.#close(sessionId);
    this.#pending.clear();
    this.#opening.clear();
  }

  #expect(method: string | undefined, params: Message["params"]): OnResponse | undefined {
    if (method === "initialize") {
      return (_response, json) => {
        this.#agentName = agentNameOf(json);
      };
    }
    if (method === "session/new" || method === "session/fork") return this.#expectNew(method, params);
    const sessionId = params?.sessionId;
    if (sessionId === undefined) return undefined;
    if (method === "session/load" || method === "session/resume")
      return this.#expectReopened(sessionId, method === "session/load", params);
    if (method === "session/close" || method === "session/delete")
      return ({ error }) => (error ? undefined : this.#close(sessionId));
    const meter = method === "session/prompt" ? this.meters.get(sessionId) : undefined;
    meter?.startTurn(params?.prompt);
    return meter && (({ result, error }) => meter.endTurn(!error && result?.stopReason !== "cancelled"));
  }

  #expectNew(method: string, params: Fields | undefined): OnResponse {
    const opening = openingOf(params);
    this.#opening.add(opening);
    return ({ result }) => {
      this.#opening.delete(opening);
      const sessionId = result?.sessionId;
      if (sessionId === undefined) return;
      const meter = this.meters.get(sessionId) ?? this.#open(sessionId, opening);
      this.#advertiseLater(sessionId);
      if (method === "session/fork") meter.reopen(false).catch(this.options.onFault);
    };
  }

  #expectReopened(sessionId: string, isReplayed: boolean, params: Fields | undefined): OnResponse {
    // A replay would be counted on top of what was relayed before it.
    if (isReplayed && this.meters.get(sessionId)?.figures.path !== "transcript") this.#close(sessionId);
    const wasOpen = this.meters.has(sessionId);
    const meter = this.meters.get(sessionId) ?? this.#open(sessionId, openingOf(params));
    return ({ error }) => {
      if (error) return wasOpen ? undefined : this.#close(sessionId);
      this.#advertiseLater(sessionId);
      meter.reopen(isReplayed).catch(this.options.onFault);
    };
  }

  #open(sessionId: string, opening: Opening): SessionMeter {
    const { env, toClient, onChange, onFault } = this.options;
    const meter = new SessionMeter({
      sessionId,
      opening,
      agentName: this.#agentName,
      env,
      notify: this.notify,
      release: toClient,
      onChange: onChange && (() => onChange(sessionId)),
      onFault,
    });
    this.meters.set(sessionId, meter);
    this.#unadvertised.set(sessionId, null);
    return meter;
  }

  #close(sessionId: string): void {
    this.meters.get(sessionId)?.close();
    this.meters.delete(sessionId);
    this.#stopAdvertising(sessionId);
  }

  #advertiseLater(sessionId: string): void {
    if (this.#unadvertised.get(sessionId) !== null) return;
    const update = { sessionUpdate: "available_commands_update", availableCommands: withContextCommand([]) };
    const advertise = () => this.notify("session/update", { sessionId, update });
    this.#unadvertised.set(sessionId, setTimeout(advertise, COMMANDS_MS));
  }

  #stopAdvertising(sessionId: string): void {
    clearTimeout(this.#unadvertised.get(sessionId) ?? undefined);
    this.#unadvertised.delete(sessionId);
  }
}
