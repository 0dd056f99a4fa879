// Does what the page does, with the freedom to get any part of it wrong.
import { on, once } from "node:events";
import { request as httpRequest, type IncomingMessage, type RequestOptions } from "node:http";
import { text } from "node:stream/consumers";
import { CODE_PARAMETER, SOCKET_PATH, socketProtocol, TOKEN_PATH } from "@brimful/protocol";
import { WebSocket } from "ws";

type Headers = Record<string, string>;

export async function request(port: number, options: RequestOptions = {}, body?: string) {
  const sent = httpRequest({ host: "127.0.0.1", port, agent: false, ...options }).end(body);
  const [response] = (await once(sent, "response")) as [IncomingMessage];
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

export function tradeCode(port: number, code: string, headers: Headers = {}) {
  return request(port, { method: "POST", path: TOKEN_PATH, headers }, code);
}

export async function openSocket(
  port: number,
  token: string | null,
  headers: Headers = {},
): Promise<WebSocket> {
  const protocols = token === null ? [] : [socketProtocol(token)];
  const socket = new WebSocket(`ws://127.0.0.1:${port}${SOCKET_PATH}`, protocols, { headers });
  await once(socket, "open");
  return socket;
}

export async function call(socket: WebSocket, method: string, params: object = {}) {
  socket.send(JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }));
  for await (const [data] of on(socket, "message")) {
    const message = JSON.parse(String(data));
    if (message.id === 1) return message.result;
  }
}

export function parseAddress(address: string): { port: number; code: string } {
  const { port, hash } = new URL(address);
  return { port: Number(port), code: new URLSearchParams(hash.slice(1)).get(CODE_PARAMETER) ?? "" };
}

/** Goes from a printed address to an open socket. */
export async function signIn(address: string) {
  const { port, code } = parseAddress(address);
  const { body: token } = await tradeCode(port, code);
  return { port, code, token, socket: await openSocket(port, token) };
}
