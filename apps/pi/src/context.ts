import { withEvidence } from "@brimful/agent/findings";
import { contextSourceOfSnapshot, getContextReportSnapshot } from "@brimful/agent/pi";
import { completeContextCommand, contextView, parseContextCommand, viewText } from "@brimful/core/commands";
import { matchesKey, truncateToWidth } from "@earendil-works/pi-tui";
import { chosenCounter } from "./chosen-counter.ts";
import { ContextPanel, PANEL_WIDTH } from "./context-panel.ts";
import type { CommandContext, Pi } from "./host.ts";
import { suggestionsOf, tell } from "./tell.ts";

export { buildContextReport, getContextReportSnapshot } from "@brimful/agent/pi";

async function showContext(pi: Pi, argument: string, ctx: CommandContext): Promise<void> {
  const snapshot = getContextReportSnapshot(pi, ctx);
  if (!snapshot) return tell(ctx, { level: "error", text: "This version of Pi does not share its context." });
  const command = parseContextCommand(argument);
  const counter = command.words === "help" ? undefined : chosenCounter(ctx);
  const source = await withEvidence(await contextSourceOfSnapshot(snapshot, counter), command, process.env);
  if (ctx.mode !== "tui")
    return tell(ctx, { level: "info", text: viewText(contextView(command, source), 100) });
  await ctx.ui.custom(
    (tui, theme, _keybindings, done) =>
      new ContextPanel(source, command, {
        tui,
        theme,
        matchesKey,
        truncateToWidth,
        close: () => done(undefined),
      }),
    { overlay: true, overlayOptions: { width: PANEL_WIDTH, margin: 0 } },
  );
}

export default function context(pi: Pi): void {
  pi.registerCommand("context", {
    description: "Show what fills the context window",
    // While a list is open, Enter picks from it, so a whole subcommand closes the list.
    getArgumentCompletions: (typed) => {
      const completions = completeContextCommand(typed);
      return completions.some(({ value }) => value === typed.toLowerCase())
        ? null
        : suggestionsOf(completions);
    },
    handler: (argument, ctx) => showContext(pi, argument, ctx),
  });
}
