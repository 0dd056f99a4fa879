import { createHash, randomBytes, timingSafeEqual } from "node:crypto";

/** 256 random bits, in characters that are legal in a URL fragment and a WebSocket subprotocol. */
export function createSecret(): string {
  return randomBytes(32).toString("base64url");
}

/** Compares digests, so that the time taken gives away neither the secret's content nor its length. */
export function matchesSecret(offered: string, secret: string): boolean {
  return timingSafeEqual(digest(offered), digest(secret));
}

function digest(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}
