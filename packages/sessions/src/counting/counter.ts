import { type Reading, withSnapshot } from "@brimful/core";
import {
  type AskForCount,
  CountError,
  countedTokensOf,
  countSegments,
  planCount,
  shareCounts,
} from "@brimful/core/counting";
import type { CountService } from "@brimful/protocol";
import type { Environment } from "@brimful/transcripts";
import { createCache } from "./cache.ts";
import { type ClientOptions, createClient } from "./client.ts";
import { endpointOf } from "./endpoint.ts";
import { requestBody, SERVICES, tokenizerFor } from "./services.ts";

export interface CounterOptions extends ClientOptions {
  service: CountService;
  env: Environment;
}

export interface Counter {
  /**
   * The reading with the service's counts shared out, or with its estimates and the reason why not. It
   * never rejects. Its texts are read before it returns, so the file may move on.
   */
  count(reading: Reading, signal?: AbortSignal): Promise<Reading>;
}

function reasonOf(error: unknown, signal?: AbortSignal): string {
  if (signal?.aborted) return "counting was cancelled";
  return error instanceof CountError ? error.message : "the transcript could not be read again";
}

export function createCounter({ service: name, env, ...options }: CounterOptions): Counter {
  const service = SERVICES[name];
  const post = createClient(options);
  const cached = createCache();
  /** Counts take turns, so that a later one finds the segments of an earlier one in the cache. */
  let queue: Promise<unknown> = Promise.resolve();

  async function countOrThrow(reading: Reading, signal?: AbortSignal) {
    const endpoint = endpointOf(service, env);
    const tokenizer = tokenizerFor(service, reading.digest.reportedModel);
    const plan = planCount(reading, tokenizer.isBorrowed);
    const ask: AskForCount = async (request) => {
      signal?.throwIfAborted();
      const body = requestBody(service, tokenizer.model, request);
      return cached(body, () => post(endpoint, body, signal));
    };
    const turn = queue.then(() => countSegments(plan, ask));
    queue = turn.catch(() => {});
    const counts = await turn;
    return {
      ...withSnapshot(reading, { ...reading.snapshot, holdings: shareCounts(plan, counts) }),
      counting: {
        countingOutcome: { status: "counted", service: name, host: endpoint.url.host, ...tokenizer },
        countedTokens: countedTokensOf(counts),
      },
    } satisfies Reading;
  }

  return {
    count(reading, signal) {
      return countOrThrow(reading, signal).catch((error: unknown) => ({
        ...reading,
        counting: { countingOutcome: { status: "failed", service: name, reason: reasonOf(error, signal) } },
      }));
    },
  };
}
