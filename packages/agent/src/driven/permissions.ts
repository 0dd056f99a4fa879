import { randomUUID } from "node:crypto";
import type { RequestPermissionRequest, RequestPermissionResponse } from "@agentclientprotocol/sdk";
import { labelOf } from "@brimful/core";
import type { Body, PermissionRequest } from "@brimful/protocol";
import type { Shorten } from "../views/short-paths.ts";
import { liveBodyOf, newToolCall, type ToolCall, updateToolCall } from "./tool-calls.ts";
import { visibleText } from "./visible-text.ts";

interface Pending {
  shown: PermissionRequest;
  callId: string;
  settle(outcome: RequestPermissionResponse["outcome"]): void;
}

/** Arguments that the title or the content already gives word for word, as a command often is, are left out. */
function unrepeated({ input, output, title }: ToolCall): ToolCall["input"] {
  if (!input?.text || input.characters > input.text.length) return input;
  const said = [title, output?.text].map((text) => text?.replaceAll("\n", "\n  "));
  const isNew = (argument: string) => !said.includes(argument.replace(/^\w+: /, ""));
  const text = input.text
    .split(/\n(?! )/)
    .filter(isNew)
    .join("\n");
  return text === "" ? null : { text, characters: text.length };
}

const visibleBody = (body: Body | null) => (body?.text ? { ...body, text: visibleText(body.text) } : body);

/** A request may give only the call's id, and leave the rest to what was streamed before. */
export function describeRequest(
  { toolCall, options }: RequestPermissionRequest,
  streamed: ToolCall | undefined,
  shorten: Shorten,
): PermissionRequest {
  const call = { ...(streamed ?? newToolCall(toolCall.toolCallId)) };
  updateToolCall(call, toolCall);
  return {
    id: randomUUID(),
    title: visibleText(call.title || call.name || "Use a tool"),
    body: liveBodyOf(
      { ...call, input: visibleBody(unrepeated(call)), output: visibleBody(call.output) },
      shorten,
    ),
    options: options.map(({ optionId, name, kind }) => ({
      id: optionId,
      name: labelOf(name) || kind.replace("_", " "),
      kind,
    })),
  };
}

export function isRejection({ options }: RequestPermissionRequest, { outcome }: RequestPermissionResponse) {
  const chosen = options.find(
    ({ optionId }) => outcome.outcome === "selected" && optionId === outcome.optionId,
  );
  return chosen?.kind === "reject_once" || chosen?.kind === "reject_always";
}

/** The requests that wait for the user, oldest first. Nothing here answers one in the user's place. */
export class Permissions {
  #pending: Pending[] = [];

  constructor(private readonly onChange: () => void) {}

  get oldest(): PermissionRequest | null {
    return this.#pending[0]?.shown ?? null;
  }

  get count(): number {
    return this.#pending.length;
  }

  isAbout(callId: string): boolean {
    return this.#pending.some((pending) => pending.callId === callId);
  }

  /** `signal` says that the agent has withdrawn the request, or has gone. */
  ask(shown: PermissionRequest, callId: string, signal: AbortSignal): Promise<RequestPermissionResponse> {
    return new Promise((resolve) => {
      const withdraw = () => settle({ outcome: "cancelled" });
      const settle: Pending["settle"] = (outcome) => {
        signal.removeEventListener("abort", withdraw);
        this.#pending = this.#pending.filter((pending) => pending.shown !== shown);
        resolve({ outcome });
        this.onChange();
      };
      this.#pending.push({ shown, callId, settle });
      signal.addEventListener("abort", withdraw);
      if (signal.aborted) withdraw();
      this.onChange();
    });
  }

  answer(requestId: string, optionId: string): void {
    const pending = this.#pending.find(({ shown }) => shown.id === requestId);
    if (!pending) throw new Error("That request is no longer waiting.");
    if (!pending.shown.options.some(({ id }) => id === optionId))
      throw new Error("The agent did not offer that answer.");
    pending.settle({ outcome: "selected", optionId });
  }

  cancelAll(): void {
    for (const { settle } of this.#pending) settle({ outcome: "cancelled" });
  }
}
