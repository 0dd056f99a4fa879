import type { IncomingHttpHeaders } from "node:http";

/** The only interface that the server listens on. */
export const LOOPBACK = "127.0.0.1";

/** Any port will do, since a forwarded one has another number. The name is what stops DNS rebinding. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/;

/**
 * Whether a request may have come from Brimful's own page. A browser names the origin on every POST
 * and WebSocket, so a request without one is a navigation, a plain load, or not from a browser.
 */
export function isFromOwnPage({ host, origin }: IncomingHttpHeaders): boolean {
  if (host === undefined || !LOOPBACK_HOST.test(host)) return false;
  return origin === undefined || origin === `http://${host}`;
}
