import { CountError } from "@brimful/core/counting";
import type { Endpoint } from "./endpoint.ts";

export interface ClientOptions {
  /** For each request. */
  timeoutMs?: number;
  fetch?: typeof fetch;
}

const TIMEOUT_MS = 30_000;
const LONGEST_PAUSE_MS = 300_000;
const RATE_LIMITED = 429;
/** 529 is Anthropic's "overloaded". */
const BUSY = [RATE_LIMITED, 503, 529];

function failureOf(status: number, { service, url: { host } }: Endpoint): CountError {
  const failure = (what: string, isRefusal = false) =>
    new CountError(`${host} ${what} (HTTP ${status})`, isRefusal);
  if (status < 400) return failure("answered with a redirect, which is never followed");
  if (status === 401 || status === 403) return failure(`did not accept ${service.keyVariable}`);
  if (status === 404) return failure("has no token-count endpoint for this model");
  if (status === 413) return failure("found a segment too large");
  if (status === RATE_LIMITED) return failure("is limiting the rate of requests");
  return status === 400 || status === 422 ? failure("turned a segment down", true) : failure("failed");
}

/**
 * By endpoint: the time until which it has asked to be left alone. It outlasts any one counter, since
 * trying again, or opening another session, makes a new one.
 */
const pausedUntil = new Map<string, number>();

/** `Retry-After` is a number of seconds, or a date. */
function notePause({ url }: Endpoint, retryAfter: string | null): void {
  if (retryAfter === null) return;
  const now = Date.now();
  const until = Number.isNaN(Number(retryAfter)) ? Date.parse(retryAfter) : now + Number(retryAfter) * 1000;
  if (until > now) pausedUntil.set(url.href, Math.min(until, now + LONGEST_PAUSE_MS));
}

function throwIfPaused({ url }: Endpoint): void {
  const until = pausedUntil.get(url.href) ?? 0;
  if (until <= Date.now()) return;
  const time = new Date(Math.ceil(until / 1000) * 1000).toTimeString().slice(0, "00:00:00".length);
  throw new CountError(
    `${url.host} is limiting the rate of requests, and nothing is sent to it before ${time}`,
  );
}

/** Posts count requests. No reason quotes an answer or an error, as either can repeat the key. */
export function createClient({ timeoutMs = TIMEOUT_MS, fetch: send = fetch }: ClientOptions) {
  async function exchange(endpoint: Endpoint, body: string, signal: AbortSignal): Promise<number> {
    const { service, url, key } = endpoint;
    const headers = { "content-type": "application/json", ...service.headers(key) };
    const response = await send(url, { method: "POST", headers, body, signal, redirect: "manual" });
    if (!response.ok) {
      await response.body?.cancel();
      if (BUSY.includes(response.status)) notePause(endpoint, response.headers.get("retry-after"));
      throwIfPaused(endpoint);
      throw failureOf(response.status, endpoint);
    }
    const { data } = service.answer.safeParse(await response.json().catch(() => signal.throwIfAborted()));
    if (data === undefined) throw new CountError(`${url.host} answered without a count`);
    return data;
  }

  return async function post(endpoint: Endpoint, body: string, signal?: AbortSignal): Promise<number> {
    throwIfPaused(endpoint);
    const timeout = AbortSignal.timeout(timeoutMs);
    try {
      return await exchange(endpoint, body, signal ? AbortSignal.any([signal, timeout]) : timeout);
    } catch (error) {
      if (error instanceof CountError) throw error;
      const what = timeout.aborted ? `did not answer within ${timeoutMs / 1000} s` : "could not be reached";
      throw new CountError(`${endpoint.url.host} ${what}`);
    }
  };
}
