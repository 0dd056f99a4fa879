import type { ClientContext } from "@agentclientprotocol/sdk";
import type { RequestMethod, RequestParams, RequestResults } from "@brimful/protocol";
import { create } from "zustand";

export type Refusal = "no-code" | "used-code" | "refused-token";
export type ConnectionPhase = "connecting" | "connected" | "reconnecting" | Refusal;

export const useConnection = create<{ phase: ConnectionPhase; agent: ClientContext | null }>(() => ({
  phase: "connecting",
  agent: null,
}));

/** Sends one of Brimful's own requests. It rejects while the agent process is away. */
export async function ask<Method extends RequestMethod>(
  method: Method,
  params: RequestParams<Method>,
): Promise<RequestResults[Method]> {
  const { agent } = useConnection.getState();
  if (!agent) throw new Error("The agent process is not connected.");
  return agent.request<RequestResults[Method]>(method, params);
}

export function describeFailure(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
