import { sessionCost } from "@brimful/agent/cost";
import { knownLimits, limitsOf, setupOf } from "@brimful/agent/pi";
import { buildFooter, COLD, type Footer, LONG_CACHE_MS, SHORT_CACHE_MS } from "@brimful/core/footer";
import type { LivePiSession } from "@brimful/transcripts";
import type { Context, Pi } from "./host.ts";

function cacheLifetime({ model }: Context): number {
  const isLong = process.env.PI_CACHE_RETENTION === "long";
  const seconds = model?.promptCache?.[isLong ? "long" : "short"];
  return seconds ? seconds * 1000 : isLong ? LONG_CACHE_MS : SHORT_CACHE_MS;
}

/** Changes whenever the footer's figures may have. It is cheap enough to ask for on every frame. */
export function footerVersion(pi: Pi, ctx: Context): string {
  const { model, sessionManager } = ctx;
  return [
    sessionManager.getLeafId(),
    model?.provider,
    model?.id,
    pi.getThinkingLevel(),
    pi.getActiveTools(),
  ].join();
}

/** Asks Pi for everything before it first waits, as the session may be replaced meanwhile. */
export async function readFooter(session: LivePiSession, pi: Pi, ctx: Context): Promise<Footer> {
  session.update(ctx.sessionManager.getEntries(), ctx.sessionManager.getLeafId(), setupOf(pi, ctx));
  const limits = knownLimits(limitsOf(pi, ctx));
  const cache = { lifetimeMs: cacheLifetime(ctx), expiresAt: session.hasMoved ? COLD : undefined };
  const thinkingLevel = ctx.model?.reasoning ? pi.getThinkingLevel() : null;
  await session.transcript.countExactly();
  const state = session.state(process.env, limits);
  const cost = await sessionCost(state.snapshot.responses);
  return {
    ...buildFooter(state, { isWhole: true, cost, cache }),
    thinkingLevel,
  };
}
