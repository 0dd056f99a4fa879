import type { Footer } from "@brimful/core/footer";
import { pricedFooter } from "@brimful/sessions/cost";
import type { Context, Pi } from "./host.ts";
import { liveReading } from "./live-reading.ts";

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

export async function readFooter(pi: Pi, ctx: Context): Promise<Footer> {
  const thinkingLevel = ctx.model?.reasoning ? pi.getThinkingLevel() : null;
  return { ...(await pricedFooter(await liveReading(pi, ctx))), thinkingLevel };
}
