import {
  ACP_AGENT,
  type Block,
  type Holding,
  type Item,
  labelOf,
  resolveLimits,
  type SessionState,
  sumOf,
} from "@brimful/core";
import {
  buildBreakdown,
  emptyBaseline,
  estimateSystemPrompt,
  estimateTokens,
  fitHoldings,
} from "@brimful/core/baseline";
import type { ContextBreakdown } from "@brimful/protocol";
import type { Environment, KnownLimits, TranscriptSource } from "@brimful/transcripts";
import type { Opening } from "./acp-content.ts";
import { RelayedItems } from "./relayed-items.ts";

/** Nothing is known of where such an agent compacts, or of its usual window. */
const NO_HINTS = { usualWindows: [], defaultWindow: 0, usualReserve: () => 0 };

/** A session as the relayed messages show it, for where no transcript can be read. */
export class BaselineSource implements TranscriptSource {
  readonly items = new RelayedItems();
  readonly transcript = this.items.transcript;
  /** The agent's own total and its own categories, where it has sent them. */
  used: number | null = null;
  breakdown: ContextBreakdown | null = null;
  readonly #baseline = emptyBaseline();

  constructor(
    private readonly sessionId: string,
    { cwd, systemPrompt, mcpServers }: Opening,
  ) {
    this.transcript.ledger.facts.cwd = cwd;
    const text = typeof systemPrompt === "string" ? systemPrompt : (systemPrompt?.append ?? null);
    const label = typeof systemPrompt === "string" ? "From the client" : "The agent's own (assumed size)";
    this.#addStable("systemPrompt", label, text, estimateSystemPrompt(systemPrompt));
    for (const name of mcpServers)
      this.#addStable("mcp", `${labelOf(name)} (name only)`, name, estimateTokens(name));
  }

  /** Gives each of the agent's categories an item to hold its tokens. */
  adopt(breakdown: ContextBreakdown): void {
    if (this.breakdown === null) {
      for (const category of ["rules", "skills", "subagents", "mcp"] as const)
        if (this.#baseline[category] === 0) this.#addStable(category, "Reported by the agent", null, 0);
    }
    this.breakdown = breakdown;
  }

  state(_env: Environment, known: KnownLimits = {}): SessionState {
    const snapshot = this.transcript.ledger.snapshot();
    const facts = { ...snapshot.facts, title: this.transcript.title };
    const costs = this.items.kept.map(
      ({ item, tokens }): Holding => ({ item, tokens: Math.round(tokens), evidence: "estimated" }),
    );
    const held = costs.filter(({ item }) => snapshot.holdings.get(item));
    const estimate = this.breakdown ? Object.values(this.breakdown) : held.map(({ tokens }) => tokens);
    const used = this.used ?? sumOf(estimate, (tokens) => tokens);
    const holdings = fitHoldings(held, buildBreakdown(this.breakdown ?? this.#baseline, used));
    const { window } = resolveLimits(snapshot, { ...NO_HINTS, ...known });
    return {
      agent: ACP_AGENT,
      id: this.sessionId,
      snapshot: { ...snapshot, facts, holdings, costs, isCompacted: false },
      limits: { window, reserveTokens: null, reserveSource: "assumed" },
      damagedLines: 0,
    };
  }

  blocksOf(items: readonly Pick<Item, "record">[]): (Block | null)[] {
    return items.map(({ record }) => this.items.kept[record]?.block ?? null);
  }

  #addStable(
    category: "systemPrompt" | "rules" | "skills" | "subagents" | "mcp",
    label: string,
    text: string | null,
    tokens: number,
  ): void {
    this.#baseline[category] += tokens;
    this.items.add({ category, label, text, afterCompaction: "stays" }, tokens);
  }
}
