import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Stream } from "@agentclientprotocol/sdk";
import { SOCKET_PATH, socketProtocol, TOKEN_PATH } from "@brimful/protocol";
import sirv from "sirv";
import { WebSocketServer } from "ws";
import { type Credentials, createCodeExchange } from "./code-exchange.ts";
import { isFromOwnPage, LOOPBACK } from "./own-page.ts";
import { matchesSecret } from "./secrets.ts";
import { SECURITY_HEADERS } from "./security-headers.ts";
import { socketStream } from "./socket-stream.ts";

/** The same as the ACP SDK allows on stdio. */
export const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;

export interface ServerOptions extends Credentials {
  port: number;
  /** The built renderer. */
  pageFolder: string;
  connect(stream: Stream): void;
}

export interface Server {
  port: number;
  close(): Promise<void>;
}

/** Serves the page to this machine, and ACP to whoever holds the token. */
export async function startServer(options: ServerOptions): Promise<Server> {
  const answer = createRoutes(options);
  const server = createServer((request, response) => {
    answer(request, response).catch(() => response.destroy());
  });
  const sockets = new WebSocketServer({ noServer: true, path: SOCKET_PATH, maxPayload: MAX_MESSAGE_BYTES });

  server.on("upgrade", (request, socket, head) => {
    const offered = request.headers["sec-websocket-protocol"] ?? "";
    if (isFromOwnPage(request.headers) && matchesSecret(offered, socketProtocol(options.token))) {
      sockets.handleUpgrade(request, socket, head, (accepted) => options.connect(socketStream(accepted)));
    } else {
      socket.on("error", () => socket.destroy());
      socket.end("HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n", () => socket.destroy());
    }
  });

  await once(server.listen(options.port, LOOPBACK), "listening").catch((error: NodeJS.ErrnoException) => {
    throw new Error(describeListenError(error, options.port));
  });

  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      for (const socket of sockets.clients) socket.terminate();
      await closed;
    },
  };
}

function createRoutes(options: ServerOptions) {
  const exchangeCode = createCodeExchange(options);
  // `dev` looks files up as they are asked for, so that a running server survives an upgrade on disk.
  const servePage = sirv(options.pageFolder, { dev: true });
  return async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    for (const [name, value] of SECURITY_HEADERS) response.setHeader(name, value);
    if (!isFromOwnPage(request.headers)) {
      response.writeHead(403).end();
    } else if (request.method === "POST" && request.url === TOKEN_PATH) {
      await exchangeCode(request, response);
    } else if (request.method === "GET" || request.method === "HEAD") {
      // The page has no use for ranges, and sirv throws on a backward one.
      delete request.headers.range;
      servePage(request, response);
    } else {
      response.writeHead(405, { Allow: "GET, HEAD" }).end();
    }
  };
}

function describeListenError(error: NodeJS.ErrnoException, port: number): string {
  if (error.code === "EADDRINUSE") return `Port ${port} is in use. Choose another with --port.`;
  if (error.code === "EACCES") return `Port ${port} is not open to this user. Choose another with --port.`;
  return `Cannot listen on ${LOOPBACK}: ${error.message}`;
}
