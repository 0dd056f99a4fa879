import { agent, PROTOCOL_VERSION, RequestError, type Stream } from "@agentclientprotocol/sdk";
import {
  drivenRequestSchemas,
  glanceMetaSchema,
  type RequestMethod,
  type RequestParams,
  type RequestResults,
  requestSchemas,
  viewRequestSchemas,
} from "@brimful/protocol";
import type { Environment } from "@brimful/transcripts";
import { type DrivenHandlers, drivenHandlers } from "./driven/handlers.ts";
import { withDrivenViews } from "./driven/views.ts";
import { INTERNAL_ERROR } from "./relay/messages.ts";
import type { Notify } from "./sessions/open-session.ts";
import { type HostOptions, Sessions } from "./sessions/sessions.ts";
import { viewHandlers } from "./views/handlers.ts";
import { answerBody, answerEntries, answerReport } from "./views/session-answers.ts";

type Handlers = {
  [Method in RequestMethod]: (
    params: RequestParams<Method>,
  ) => RequestResults[Method] | Promise<RequestResults[Method]>;
};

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
    "_brimful/entries": ({ sessionId, ...range }) =>
      sessions.driven(sessionId)?.conversation.entries(range) ??
      answerEntries(sessions.get(sessionId).publisher, range),
    "_brimful/body": ({ sessionId, item }) => answerBody(sessions.get(sessionId).publisher, item),
    "_brimful/report": ({ sessionId }) => answerReport(sessions.get(sessionId).publisher),
    "_brimful/set_window": ({ sessionId, tokens }) => sessions.setWindow(sessionId, tokens).then(() => ({})),
  };
}

function connect(sessions: Sessions, driven: DrivenHandlers, stream: Stream, env: Environment): void {
  // A notification fails only when the connection has closed, which is dealt with below.
  const client: Notify = (method, params) => void connection.client.notify(method, params).catch(() => {});
  const app = agent({ name: "brimful" })
    .onRequest("initialize", () => ({
      protocolVersion: PROTOCOL_VERSION,
      agentCapabilities: { loadSession: true, sessionCapabilities: { close: {} } },
    }))
    .onRequest("session/load", ({ params }) =>
      answer(() => sessions.load(params.sessionId, client, glanceMetaSchema.safeParse(params._meta).success)),
    )
    .onRequest("session/close", ({ params }) => sessions.unload(params.sessionId, client));
  const serveAll = <Method extends string>(
    schemas: Record<Method, { parse(params: unknown): unknown }>,
    handlers: Record<Method, (params: never) => unknown>,
  ) => {
    for (const method in schemas) {
      // Each table's own type ties a handler to its schema.
      const parse = (params: unknown) => schemas[method].parse(params) as never;
      app.onRequest(method, parse, ({ params }) => answer(() => handlers[method](params)));
    }
  };
  serveAll(requestSchemas, handlersFor(sessions, client));
  serveAll(viewRequestSchemas, withDrivenViews(viewHandlers(sessions, env), sessions));
  serveAll(drivenRequestSchemas, driven);
  const connection = app.connect(stream);
  void connection.closed.finally(() => sessions.leave(client));
}

/** The agent process without its server: an ACP agent for each stream that is connected. */
export function createHost(options: HostOptions) {
  const sessions = new Sessions(options);
  const driven = drivenHandlers(sessions, options);
  return {
    connect: (stream: Stream) => connect(sessions, driven, stream, options.env),
    close: () => sessions.close(),
  };
}
