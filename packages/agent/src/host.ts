import { agent, PROTOCOL_VERSION, RequestError, type Stream } from "@agentclientprotocol/sdk";
import {
  type RequestMethod,
  type RequestParams,
  type RequestResults,
  requestSchemas,
} from "@brimful/protocol";
import type { Notify } from "./sessions/open-session.ts";
import { type HostOptions, Sessions } from "./sessions/sessions.ts";

type Handlers = {
  [Method in RequestMethod]: (
    params: RequestParams<Method>,
  ) => RequestResults[Method] | Promise<RequestResults[Method]>;
};

const INTERNAL_ERROR = -32603;

/** The SDK would hide an error's message from the page, and ours are written for the user. */
async function answer<Result>(handle: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await handle();
  } catch (error) {
    throw new RequestError(INTERNAL_ERROR, (error as Error).message);
  }
}

function handlersFor(sessions: Sessions, client: Notify): Handlers {
  return {
    "_brimful/sessions": () => sessions.list(client),
    "_brimful/entries": ({ sessionId, from, count }) => sessions.get(sessionId).entries(from, count),
    "_brimful/body": ({ sessionId, item }) => sessions.get(sessionId).body(item),
    "_brimful/report": ({ sessionId }) => ({ report: sessions.get(sessionId).report() }),
    "_brimful/set_window": ({ sessionId, tokens }) => sessions.setWindow(sessionId, tokens).then(() => ({})),
  };
}

function connect(sessions: Sessions, stream: Stream): void {
  // A notification fails only when the connection has closed, which is dealt with below.
  const client: Notify = (method, params) => void connection.client.notify(method, params).catch(() => {});
  const app = agent({ name: "brimful" })
    .onRequest("initialize", () => ({
      protocolVersion: PROTOCOL_VERSION,
      agentCapabilities: { loadSession: true, sessionCapabilities: { close: {} } },
    }))
    .onRequest("session/load", ({ params }) => answer(() => sessions.load(params.sessionId, client)))
    .onRequest("session/close", ({ params }) => sessions.unload(params.sessionId, client));
  const handlers = handlersFor(sessions, client);
  const serve = <Method extends RequestMethod>(method: Method) => {
    const parse = (params: unknown) => requestSchemas[method].parse(params) as RequestParams<Method>;
    app.onRequest(method, parse, ({ params }) => answer(() => handlers[method](params)));
  };
  for (const method of Object.keys(handlers) as RequestMethod[]) serve(method);
  const connection = app.connect(stream);
  void connection.closed.finally(() => sessions.leave(client));
}

/** The agent process without its server: an ACP agent for each stream that is connected. */
export function createHost(options: HostOptions) {
  const sessions = new Sessions(options);
  return {
    connect: (stream: Stream) => connect(sessions, stream),
    close: async () => sessions.close(),
  };
}
