import type { Reading } from "@brimful/core";
import { COLD } from "@brimful/core/footer";
import { readingOf } from "@brimful/sessions";
import { LivePiSession, limitsOf, setupOf, statedLimits } from "@brimful/transcripts/agents/pi";
import type { Context, Pi } from "./host.ts";

/** Pi has other objects for its entries once it has loaded a session, so the first one stands for them all. */
let current: { id: string; firstEntry: unknown; session: LivePiSession } | undefined;

function cacheLifetime({ model }: Context, { transcript }: LivePiSession): { lifetimeMs?: number } {
  const seconds = model?.promptCache?.[transcript.agent.asksForLongCache?.(process.env) ? "long" : "short"];
  return seconds ? { lifetimeMs: seconds * 1000 } : {};
}

/** Reads only what is new. It asks Pi for everything before it first waits, as the session may be replaced meanwhile. */
export async function liveReading(pi: Pi, ctx: Context): Promise<Reading> {
  const entries = ctx.sessionManager.getEntries();
  const setup = setupOf(pi, ctx);
  const [id, firstEntry] = [setup.sessionId, entries[0]];
  if (current?.id !== id || current.firstEntry !== firstEntry)
    current = { id, firstEntry, session: new LivePiSession() };
  const { session } = current;
  session.update(entries, ctx.sessionManager.getLeafId(), setup);
  const cache = { ...cacheLifetime(ctx, session), expiresAt: session.hasMoved ? COLD : undefined };
  const stated = { ...statedLimits(limitsOf(pi, ctx)), cache };
  await session.transcript.countExactly();
  return readingOf(session.transcript, process.env, { stated });
}
