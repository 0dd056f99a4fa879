import type { IncomingMessage, ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import { matchesSecret } from "./secrets.ts";

const MAX_CODE_BYTES = 256;

export interface Credentials {
  token: string;
  code: string | null;
  /** The token is held back until this resolves, so that a crash cannot bring a used code back. */
  onCodeUsed(): Promise<void>;
}

/** Handles the request that trades the single-use code for the token. */
export function createCodeExchange(credentials: Credentials) {
  let { code } = credentials;
  return async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const isSmall = Number(request.headers["content-length"]) <= MAX_CODE_BYTES;
    const offered = isSmall ? await text(request) : "";
    response.setHeader("Content-Type", "text/plain; charset=utf-8");
    if (code === null || !matchesSecret(offered, code)) {
      response.writeHead(403, { Connection: "close" }).end("This code is wrong, or has been used.");
      return;
    }
    code = null;
    await credentials.onCodeUsed();
    response.end(credentials.token);
  };
}
