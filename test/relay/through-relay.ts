import { BREAKDOWN_METHOD, type ContextBreakdown, type UsageUpdate } from "@brimful/protocol";
import type { AcpClient, AcpMessage } from "../agents/acp-client.ts";
import type { CommandLine } from "../agents/launch.ts";
import { BRIMFUL } from "../built.ts";

export const RELAY_ARGS = [BRIMFUL, "agent", "--"];

export function throughRelay<Launch extends CommandLine>(launch: Launch): Launch {
  return { ...launch, command: process.execPath, args: [...RELAY_ARGS, launch.command, ...launch.args] };
}

interface Params {
  sessionId?: string;
  update?: { sessionUpdate: string; content?: { text?: string } };
  breakdown?: ContextBreakdown;
}

const paramsOf = (messages: readonly AcpMessage[], sessionId: string) =>
  messages.map(({ params }) => (params ?? {}) as Params).filter((params) => params.sessionId === sessionId);

export function aggregatesIn(messages: readonly AcpMessage[], sessionId: string): UsageUpdate[] {
  return paramsOf(messages, sessionId).flatMap(({ update }) =>
    update?.sessionUpdate === "usage_update" ? (update as UsageUpdate) : [],
  );
}

export function breakdownsIn(messages: readonly AcpMessage[], sessionId: string): ContextBreakdown[] {
  const sent = messages.filter(({ method }) => method === BREAKDOWN_METHOD);
  return paramsOf(sent, sessionId).flatMap(({ breakdown }) => breakdown ?? []);
}

/** What a meter showed when the latest response arrived. */
export function meterAtResponse({ received }: AcpClient, sessionId: string) {
  const before = received.slice(
    0,
    received.findLastIndex(({ method }) => method === undefined),
  );
  return { ...aggregatesIn(before, sessionId).at(-1), breakdown: breakdownsIn(before, sessionId).at(-1) };
}

/** The text of the answer to a prompt. */
export async function answerTo(client: AcpClient, sessionId: string, prompt: string): Promise<string> {
  const from = client.received.length;
  await client.prompt(sessionId, prompt);
  return paramsOf(client.received.slice(from), sessionId)
    .map(({ update }) => (update?.sessionUpdate === "agent_message_chunk" ? update.content?.text : ""))
    .join("");
}

export const totalOf = (breakdown: object = {}) =>
  (Object.values(breakdown) as number[]).reduce((sum, tokens) => sum + tokens, 0);
