import type { Reading } from "@brimful/core";
import type { CountingPhase, CountService } from "@brimful/protocol";
import { type Counter, createCounter } from "@brimful/sessions/counting";
import type { Environment } from "@brimful/transcripts";

/**
 * Counts a session as it grows, one reading at a time. A meter that it feeds never goes back and forth:
 * each count stands until the next, and after a failure nothing more is counted or uploaded.
 */
export class LiveCount {
  readonly #counter: Counter;
  readonly #stopping = new AbortController();
  #waiting: Reading | null = null;
  #isBusy = false;
  #failure: Reading["counting"];

  constructor(
    readonly service: CountService,
    env: Environment,
    private readonly onCounted: (reading: Reading) => void,
  ) {
    this.#counter = createCounter({ service, env });
  }

  get phase(): CountingPhase {
    if (this.#failure) return "failed";
    return this.#isBusy ? "counting" : "counted";
  }

  /** Returns what to show at once, or null where its count is to be waited for. */
  take(reading: Reading): Reading | null {
    if (this.#failure) return { ...reading, counting: this.#failure };
    this.#waiting = reading;
    if (!this.#isBusy) void this.#work();
    return null;
  }

  stop(): void {
    this.#stopping.abort();
  }

  async #work(): Promise<void> {
    const { signal } = this.#stopping;
    this.#isBusy = true;
    for (let next = this.#waiting; next && !this.#failure; next = this.#waiting) {
      this.#waiting = null;
      const counted = await this.#counter.count(next, signal);
      if (signal.aborted) return;
      if (!counted.counting?.countedTokens) this.#failure = counted.counting;
      const fallback = this.#failure && this.take(this.#waiting ?? next);
      this.#isBusy = this.#waiting !== null;
      this.onCounted(fallback ?? counted);
    }
  }
}
