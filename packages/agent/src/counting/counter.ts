import { reportedModel, type SessionState } from "@brimful/core";
import {
  type AskForCount,
  CountError,
  countedTokensOf,
  countSegments,
  planCount,
  shareCounts,
} from "@brimful/core/counting";
import type { CountService } from "@brimful/protocol";
import type { Environment, TranscriptSource } from "@brimful/transcripts";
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
   * The state with the service's counts shared out, or with its estimates and the reason why not. It
   * never rejects. The source is read before it returns, so the file may move on.
   */
  count(state: SessionState, source: TranscriptSource, signal?: AbortSignal): Promise<SessionState>;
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

  async function countOrThrow(state: SessionState, source: TranscriptSource, signal?: AbortSignal) {
    const endpoint = endpointOf(service, env);
    const tokenizer = tokenizerFor(service, reportedModel(state.snapshot));
    const plan = planCount(state.snapshot, (items) => source.blocksOf(items), tokenizer.isBorrowed);
    const ask: AskForCount = async (request) => {
      signal?.throwIfAborted();
      const body = requestBody(service, tokenizer.model, request);
      return cached(body, () => post(endpoint, body, signal));
    };
    const turn = queue.then(() => countSegments(plan, ask));
    queue = turn.catch(() => {});
    const counts = await turn;
    return {
      ...state,
      snapshot: { ...state.snapshot, holdings: shareCounts(plan, counts) },
      counting: {
        countingOutcome: { status: "counted", service: name, host: endpoint.url.host, ...tokenizer },
        countedTokens: countedTokensOf(counts),
      },
    } satisfies SessionState;
  }

  return {
    count(state, source, signal) {
      return countOrThrow(state, source, signal).catch((error: unknown) => ({
        ...state,
        counting: { countingOutcome: { status: "failed", service: name, reason: reasonOf(error, signal) } },
      }));
    },
  };
}
