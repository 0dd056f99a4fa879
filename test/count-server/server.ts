import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { CountService } from "@brimful/protocol";
import { o200k } from "../model-server/tokens.ts";
import { type CountBody, FORMATS } from "./formats.ts";

export const COUNT_KEY = "count-server-key";

/** What the server adds to the text's own tokens. */
export const FRAMING = { request: 7, message: 3, toolPreamble: 300 };

export type CountedRequest = CountBody & { service: CountService };

export type Failure =
  /** Its body repeats the key, as some services' errors do. */
  | { status: number; headers?: Record<string, string> }
  /** A successful answer with this count, or with this body. */
  | { tokens: number }
  | { body: string }
  | "hang"
  | "disconnect";

/** They can be changed on a running server. */
export interface Switches {
  tools: "counted" | "ignored" | "refused";
  fail(request: CountedRequest): Failure | null;
  tokenize(text: string): number;
}

export interface CountServer extends Switches {
  host: string;
  /** Points both services at this server, with its key. */
  env: Record<string, string>;
  /** Every well-formed request with the right key, in order of arrival. */
  requests: CountedRequest[];
  /** The path of every request, well-formed or not. */
  paths: string[];
  close(): Promise<void>;
}

function tokensOf({ messages, tools }: CountBody, switches: Switches): number {
  let tokens = FRAMING.request;
  for (const { content } of messages) tokens += FRAMING.message + switches.tokenize(content);
  if (tools.length === 0 || switches.tools === "ignored") return tokens;
  for (const tool of tools) tokens += switches.tokenize(JSON.stringify(tool));
  return tokens + FRAMING.toolPreamble;
}

async function respond(server: CountServer, incoming: IncomingMessage, response: ServerResponse) {
  const send = (status: number, body: string, headers = {}) =>
    void response.writeHead(status, { "content-type": "application/json", ...headers }).end(body);
  const refuse = (status: number, headers = {}) =>
    send(status, JSON.stringify({ error: { message: `Refused for ${COUNT_KEY}` } }), headers);

  const path = incoming.url ?? "";
  server.paths.push(path);
  const format = FORMATS[path];
  if (!format || incoming.method !== "POST") return refuse(404);
  if (!format.isAuthorised(incoming.headers, COUNT_KEY)) return refuse(401);
  const { data } = format.body.safeParse(await json(incoming).catch(() => null));
  if (!data) return refuse(400);
  const request = { ...data, service: format.service };
  server.requests.push(request);
  if (server.tools === "refused" && request.tools.length > 0) return refuse(400);

  const outcome = server.fail(request) ?? { tokens: tokensOf(request, server) };
  if (outcome === "hang") return;
  if (outcome === "disconnect") return void response.destroy();
  if ("status" in outcome) return refuse(outcome.status, outcome.headers);
  send(200, "body" in outcome ? outcome.body : JSON.stringify(format.answer(outcome.tokens)));
}

/** Step's and Anthropic's token-count endpoints, on loopback. */
export async function startCountServer(switches: Partial<Switches> = {}): Promise<CountServer> {
  const http = createServer((incoming, response) => respond(server, incoming, response));
  await once(http.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(http.address() as AddressInfo).port}`;
  const server: CountServer = {
    tools: "counted",
    fail: () => null,
    tokenize: o200k,
    ...switches,
    host,
    env: {
      STEP_API_KEY: COUNT_KEY,
      STEP_BASE_URL: `http://${host}/v1`,
      ANTHROPIC_API_KEY: COUNT_KEY,
      ANTHROPIC_BASE_URL: `http://${host}`,
    },
    requests: [],
    paths: [],
    async close() {
      if (!http.listening) return;
      http.close().closeAllConnections();
      await once(http, "close");
    },
  };
  return server;
}
