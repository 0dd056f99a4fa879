import type { ClientContext } from "@agentclientprotocol/sdk";
import type { ViewResults } from "@brimful/core/answers";
import type {
  DrivenMethod,
  DrivenParams,
  DrivenResults,
  RequestMethod,
  RequestParams,
  RequestResults,
  ViewMethod,
  ViewParams,
} from "@brimful/protocol";
import { create } from "zustand";

export type Refusal = "no-code" | "used-code" | "refused-token";
export type ConnectionPhase = "connecting" | "connected" | "reconnecting" | Refusal;

export const useConnection = create<{ phase: ConnectionPhase; agent: ClientContext | null }>(() => ({
  phase: "connecting",
  agent: null,
}));

type Params = { [Method in RequestMethod]: RequestParams<Method> } & {
  [Method in ViewMethod]: ViewParams<Method>;
} & { [Method in DrivenMethod]: DrivenParams<Method> };
type Results = RequestResults & ViewResults & DrivenResults;

/** Sends one of Brimful's own requests. It rejects while the agent process is away. */
export async function ask<Method extends RequestMethod | ViewMethod | DrivenMethod>(
  method: Method,
  params: Params[Method],
): Promise<Results[Method]> {
  const { agent } = useConnection.getState();
  if (!agent) throw new Error("The agent process is not connected.");
  return agent.request<Results[Method]>(method, params);
}

export function describeFailure(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
