import type { Notice } from "@brimful/agent/folders";
import type { Completion } from "@brimful/core/commands";
import type { Context, Suggestion } from "./host.ts";

/** Never as a message or an entry, which would reach the model or the session's file. */
export function tell(ctx: Context, { text, level }: Notice): void {
  if (ctx.hasUI) ctx.ui.notify(text, level);
  else process.stdout.write(`${text}\n`);
}

export function suggestionsOf(completions: readonly Completion[]): Suggestion[] | null {
  const suggestions = completions.map(({ value, description }) => ({ value, label: value, description }));
  return suggestions.length > 0 ? suggestions : null;
}
