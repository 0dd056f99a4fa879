import { type JsonLinesProcess, startJsonLinesProcess } from "./json-lines-process.ts";
import type { CommandLine } from "./launch.ts";

export type PiMessage = { type: string } & Record<string, unknown>;

export interface PiRpcClient extends JsonLinesProcess<PiMessage> {
  /** Use `request("prompt", …)` for an extension's command, which starts no turn. */
  request<Data = unknown>(type: string, fields?: object): Promise<Data>;
  /** Resolves once the turn, and any compaction that follows it, has ended. */
  prompt(message: string): Promise<void>;
}

export function startPiRpcClient(launch: CommandLine): PiRpcClient {
  const pi = startJsonLinesProcess<PiMessage>(launch);
  let lastId = 0;

  async function request<Data>(type: string, fields: object = {}): Promise<Data> {
    const id = String(++lastId);
    pi.send({ id, type, ...fields });
    const response = await pi.waitFor((message) => message.type === "response" && message.id === id);
    if (!response.success) throw new Error(`${type} failed: ${String(response.error)}`);
    return response.data as Data;
  }

  return {
    ...pi,
    request,
    async prompt(message) {
      const from = pi.received.length;
      await request("prompt", { message });
      await pi.waitFor(({ type }) => type === "agent_settled", from);
    },
  };
}
