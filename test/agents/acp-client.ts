import type {
  McpServer,
  NewSessionResponse,
  PromptResponse,
  RequestPermissionRequest,
  SessionNotification,
  SessionUpdate,
} from "@agentclientprotocol/sdk";
import { type JsonLinesProcess, startJsonLinesProcess } from "./json-lines-process.ts";
import type { CommandLine } from "./launch.ts";

export interface AcpMessage {
  id?: number | string;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: unknown;
}

export interface AcpClient extends JsonLinesProcess<AcpMessage> {
  request<Result = unknown>(method: string, params: object): Promise<Result>;
  newSession(): Promise<string>;
  prompt(sessionId: string, text: string): Promise<PromptResponse>;
  cancel(sessionId: string): void;
  updates(): SessionUpdate[];
}

function answerTo({ method, params }: AcpMessage): object {
  if (method !== "session/request_permission")
    return { error: { code: -32601, message: "Method not found" } };
  const allow = (params as RequestPermissionRequest).options.find(({ kind }) => kind === "allow_once");
  return {
    result: { outcome: allow ? { outcome: "selected", optionId: allow.optionId } : { outcome: "cancelled" } },
  };
}

/**
 * Starts and initializes any ACP command, and allows each tool call once. It reads raw lines, not through
 * the SDK, so that tests of a relay see exactly what was sent, and in what order.
 */
export async function startAcpClient(launch: CommandLine & { mcpServers?: McpServer[] }): Promise<AcpClient> {
  const agent = startJsonLinesProcess<AcpMessage>(launch, (message) => {
    if (message.method && message.id !== undefined) send({ id: message.id, ...answerTo(message) });
  });
  const send = (message: object) => agent.send({ jsonrpc: "2.0", ...message });
  let lastId = 0;

  async function request<Result>(method: string, params: object): Promise<Result> {
    const id = ++lastId;
    send({ id, method, params });
    const { result, error } = await agent.waitFor((message) => message.id === id && !message.method);
    if (error) throw new Error(`${method} failed: ${JSON.stringify(error)}`);
    return result as Result;
  }

  await request("initialize", { protocolVersion: 1, clientCapabilities: { session: { compaction: {} } } });
  return {
    ...agent,
    request,
    async newSession() {
      const { cwd, mcpServers = [] } = launch;
      return (await request<NewSessionResponse>("session/new", { cwd, mcpServers })).sessionId;
    },
    prompt: (sessionId, text) => request("session/prompt", { sessionId, prompt: [{ type: "text", text }] }),
    cancel: (sessionId) => send({ method: "session/cancel", params: { sessionId } }),
    updates: () =>
      agent.received
        .filter(({ method }) => method === "session/update")
        .map(({ params }) => (params as SessionNotification).update),
  };
}
