import type { KnownLimits, Transcript } from "@brimful/transcripts";
import type { Settings } from "./settings.ts";

/** A window is set for an agent and a model, so that it holds for the sessions that follow. */
export function windowKey({ format, ledger }: Transcript): string {
  return `${format?.id}/${ledger.facts.model ?? "default"}`;
}

export function userLimits(transcript: Transcript, settings: Settings): KnownLimits {
  return { userWindow: settings.windows[windowKey(transcript)] };
}
