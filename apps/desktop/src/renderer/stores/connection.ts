import type { ClientContext } from "@agentclientprotocol/sdk";
import type { Method, Params, Result } from "@brimful/core/answers";
import { create } from "zustand";

export type Refusal = "no-code" | "used-code" | "refused-token";
export type ConnectionPhase = "connecting" | "connected" | "reconnecting" | Refusal;

export const useConnection = create<{ phase: ConnectionPhase; agent: ClientContext | null }>(() => ({
  phase: "connecting",
  agent: null,
}));

/** Sends one of Brimful's own requests. It rejects while the agent process is away. */
export async function ask<Name extends Method>(method: Name, params: Params<Name>): Promise<Result<Name>> {
  const { agent } = useConnection.getState();
  if (!agent) throw new Error("The agent process is not connected.");
  return agent.request<Result<Name>>(method, params);
}

export function describeFailure(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
