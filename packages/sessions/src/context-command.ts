import type { Reading } from "@brimful/core";
import { type ContextCommand, contextView, evidenceShownBy, type View } from "@brimful/core/commands";
import { type FindingEvidence, findingsOf } from "@brimful/core/findings";
import { cacheBreaks } from "@brimful/core/timeline";
import type { Environment } from "@brimful/transcripts";
import { loadListPrices } from "./cost/index.ts";
import { recentUses } from "./recent-uses.ts";

const hasUnused = (reading: Reading) =>
  findingsOf(reading).some(({ kind }) => kind === "unused-mcp" || kind === "unused-skills");

/** Each is too slow for a meter or a plain report, and is gathered only where the view would show it. */
async function evidenceFor(
  command: ContextCommand,
  reading: Reading,
  env: Environment,
): Promise<FindingEvidence> {
  const shown = evidenceShownBy(command);
  const wantsPrices = shown.includes("priceOf") && cacheBreaks(reading.snapshot).length > 0;
  const wantsUses = shown.includes("recentUses") && hasUnused(reading);
  return {
    priceOf: wantsPrices ? await loadListPrices() : undefined,
    recentUses: wantsUses ? await recentUses(reading, env) : [],
  };
}

/** `/context`, as the app, the command, the relay and Pi all answer it. */
export async function answerContext(
  command: ContextCommand,
  reading: Reading,
  env: Environment,
): Promise<View> {
  return contextView(command, reading, await evidenceFor(command, reading, env));
}
