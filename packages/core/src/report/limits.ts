import type { ContextReport, ReserveSource } from "@brimful/protocol";
import type { Snapshot } from "../ledger/ledger.ts";

export interface Limits {
  window: ContextReport["window"];
  reserveTokens: number | null;
  reserveSource: ReserveSource;
}

/** What is known of a session's limits from outside its transcript. */
export interface LimitHints {
  userWindow?: number | undefined;
  /** From the running agent or its settings. */
  agentWindow?: number | undefined;
  /** From the agent's settings; 0 where automatic compaction is off. */
  agentReserve?: ((window: number) => number) | undefined;
  /** The windows that the agent runs such models at, smallest first, and the one it uses by default. */
  usualWindows: readonly number[];
  defaultWindow: number;
  /** Null where nothing is known of how the agent compacts. */
  usualReserve(window: number, peakTokens: number): number | null;
}

/** The window that most models have, so that a larger request proves a larger one. */
const COMMON_WINDOW = 200_000;

/** One large step can take a session this many times past its window before the agent compacts it. */
const OVERSHOOT = 1.5;

type Observations = Pick<Snapshot, "facts" | "peakTokens">;

function resolveWindow({ facts, peakTokens }: Observations, hints: LimitHints): Limits["window"] {
  if (hints.userWindow) return { tokens: hints.userWindow, source: "user" };
  const stated = hints.agentWindow ?? facts.window;
  if (stated) return { tokens: stated, source: "agent" };
  // An automatic compaction shows what the session runs at, whatever the default is.
  const { autoCompactedAt } = facts;
  const least = Math.max(
    peakTokens,
    autoCompactedAt === null ? hints.defaultWindow : autoCompactedAt / OVERSHOOT,
  );
  const tokens = hints.usualWindows.find((window) => window >= least) ?? null;
  const isProven = tokens !== null && peakTokens > Math.max(COMMON_WINDOW, hints.usualWindows[0] ?? 0);
  return { tokens, source: isProven ? "observed" : "assumed" };
}

export function resolveLimits(snapshot: Observations, hints: LimitHints): Limits {
  const window = resolveWindow(snapshot, hints);
  const size = window.tokens;
  if (size === null) return { window, reserveTokens: null, reserveSource: "assumed" };
  const limits = (reserve: number, reserveSource: ReserveSource): Limits => ({
    window,
    reserveTokens: Math.min(size, Math.max(0, Math.round(reserve))),
    reserveSource,
  });
  const { reserve, autoCompactedAt } = snapshot.facts;
  // A running agent may state its model's window, and yet compact within the smaller one it recorded.
  const unused = window.source === "agent" ? size - (snapshot.facts.window ?? size) : 0;
  const stated = hints.agentReserve?.(size) ?? (reserve === null ? null : reserve + unused);
  if (stated !== null) return limits(stated, "agent");
  const usual = hints.usualReserve(size, snapshot.peakTokens);
  if (usual === null) return { window, reserveTokens: null, reserveSource: "assumed" };
  const observed = autoCompactedAt === null ? 0 : size - autoCompactedAt;
  // One large step can carry a session to the window's edge, far past where it was due to compact.
  return observed > Math.min(usual, size / 20) ? limits(observed, "observed") : limits(usual, "assumed");
}
