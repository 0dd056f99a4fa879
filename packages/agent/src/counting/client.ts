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

/** Posts count requests. No reason quotes an answer or an error, as either can repeat the key. */
export function createClient({ timeoutMs = TIMEOUT_MS, fetch: send = fetch }: ClientOptions) {
  /** A followed session asks again at every change, which would keep a rate limit from lifting. */
  let pausedUntil = 0;

  async function exchange(endpoint: Endpoint, body: string, signal: AbortSignal): Promise<number> {
    const { service, url, key } = endpoint;
    const headers = { "content-type": "application/json", ...service.headers(key) };
    const response = await send(url, { method: "POST", headers, body, signal, redirect: "manual" });
    if (response.status === RATE_LIMITED) {
      const seconds = Number(response.headers.get("retry-after")) || 0;
      pausedUntil = Date.now() + Math.min(LONGEST_PAUSE_MS, seconds * 1000);
    }
    if (!response.ok) {
      await response.body?.cancel();
      throw failureOf(response.status, endpoint);
    }
    const { data } = service.answer.safeParse(await response.json().catch(() => signal.throwIfAborted()));
    if (data === undefined) throw new CountError(`${url.host} answered without a count`);
    return data;
  }

  return async function post(endpoint: Endpoint, body: string, signal?: AbortSignal): Promise<number> {
    if (Date.now() < pausedUntil) throw failureOf(RATE_LIMITED, endpoint);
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
