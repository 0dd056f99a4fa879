import type { SessionFacts } from "./events.ts";

/** What a session did under one model or setting says nothing of the next. */
export const NO_LIMIT_EVIDENCE = { autoCompactedAt: null, passedTokens: 0, passedEarlier: 0 } as const;

/** Keeps the facts on how far a session has gone without being compacted. */
export class LimitFacts {
  /** The prompt of the latest reported request, unless a compaction has followed it. */
  #lastInput = 0;
  /** `passedTokens` as the latest compaction found it. */
  #passedBeforeCompaction = 0;

  constructor(private readonly facts: SessionFacts) {}

  /**
   * An agent decides by the last reported size, so one large request proves nothing: only a second one
   * shows that the first was let through. The smaller counts, in case a rewind came between them.
   */
  request(inputTokens: number, isFirstReport: boolean): void {
    const passed = isFirstReport ? Math.min(this.#lastInput, inputTokens) : 0;
    this.facts.passedTokens = Math.max(this.facts.passedTokens, passed);
    this.#lastInput = inputTokens;
  }

  compaction(): void {
    const { facts } = this;
    this.#passedBeforeCompaction = facts.passedTokens;
    facts.passedEarlier = Math.max(facts.passedEarlier, facts.passedTokens);
    facts.passedTokens = this.#lastInput = 0;
  }

  /** To be told before the facts change. */
  expect({ model, autoCompactedAt }: Partial<SessionFacts>): void {
    const { facts } = this;
    if (model && facts.model && model !== facts.model) Object.assign(facts, NO_LIMIT_EVIDENCE);
    // An automatic compaction outranks how far the session went in earlier run-ups.
    if (autoCompactedAt) facts.passedEarlier = this.#passedBeforeCompaction;
  }
}
