import { readFileSync } from "node:fs";
import { isatty } from "node:tty";
import {
  buildFooter,
  EMPTY_FOOTER,
  type Footer,
  footerLine,
  formatCacheDeadline,
} from "@brimful/core/footer";
import { storedOverview, updateDigest } from "@brimful/sessions";
import {
  claudeCode,
  parseStatuslineInput,
  type StatuslineInput,
} from "@brimful/transcripts/agents/claude-code";

/** Claude Code sets COLUMNS, and indents the line within them. */
const MARGIN = 4;
const DEFAULT_WIDTH = 120;

function statedContext({ usage, windowTokens }: StatuslineInput): Footer["context"] {
  const usedTokens = usage && usage.inputTokens + usage.outputTokens;
  return usedTokens === null
    ? null
    : { usedTokens, isEstimate: false, windowTokens, isWindowAssumed: false, reserveTokens: null };
}

async function recordedFooter(input: StatuslineInput): Promise<Footer> {
  const stated = statedContext(input);
  const { transcriptPath, model, windowTokens, cacheExpiresAt } = input;
  const stored =
    transcriptPath === null ? null : { ...claudeCode.store.inFile(transcriptPath), agent: claudeCode };
  // Claude Code names the file before it writes it.
  const digest = stored && (await updateDigest(stored, process.env));
  if (!stored || !digest) return { ...EMPTY_FOOTER, context: stated, cacheExpiresAt };
  // A gateway's name for a model cannot be compared with the one in a response.
  const facts = model?.startsWith("claude-") ? { ...digest.facts, model } : digest.facts;
  const told = { agentWindow: windowTokens ?? undefined, cache: { expiresAt: cacheExpiresAt ?? undefined } };
  const footer = buildFooter(storedOverview(stored, { ...digest, facts }, process.env, told));
  const isWritten = digest.lastInputTokens === input.usage?.inputTokens;
  if (!stated || !footer.context || isWritten) return footer;
  // The file trails the agent, so its totals lack the latest response.
  const context = { ...footer.context, usedTokens: stated.usedTokens, isEstimate: false };
  return { ...footer, context, totals: null, lastResponse: null, cacheExpiresAt };
}

export async function runStatusline(): Promise<void> {
  const input = parseStatuslineInput(isatty(0) ? "" : readFileSync(0, "utf8"));
  const recorded = await recordedFooter(input);
  const footer: Footer = {
    ...recorded,
    model: input.model ?? recorded.model,
    thinkingLevel: input.thinkingLevel ?? recorded.thinkingLevel,
    cost: input.cost ? { amount: input.cost, isListPrice: false, isAtLeast: false } : null,
  };
  const { COLUMNS, NO_COLOR } = process.env;
  // Stdout is a pipe, but what is written to it is shown in a terminal.
  const terminal = {
    width: Number(COLUMNS) > 0 ? Number(COLUMNS) - MARGIN : DEFAULT_WIDTH,
    hasColour: !NO_COLOR,
  };
  process.stdout.write(`${footerLine(footer, terminal, Date.now(), formatCacheDeadline)}\n`);
}
