import { readFileSync, statSync } from "node:fs";
import { isatty } from "node:tty";
import {
  buildFooter,
  EMPTY_FOOTER,
  type Footer,
  footerLine,
  formatCacheDeadline,
} from "@brimful/core/footer";
import { peekTranscript, type Transcript, TranscriptError, TranscriptFile } from "@brimful/transcripts";
import { parseStatuslineInput, type StatuslineInput } from "./statusline-input.ts";

/** A file up to this size is read whole, which gives the tokens in and out, at about the cost of a peek. */
const WHOLE_FILE_BYTES = 256 * 1024;

/** Claude Code sets COLUMNS, and indents the line within them. */
const MARGIN = 4;
const DEFAULT_WIDTH = 120;

/** Null where there is nothing to read: Claude Code names the file before it writes it. */
async function readTranscript(path: string): Promise<{ transcript: Transcript; isWhole: boolean } | null> {
  try {
    if (statSync(path).size > WHOLE_FILE_BYTES) return { transcript: peekTranscript(path), isWhole: false };
    const file = new TranscriptFile(path);
    await file.update();
    return { transcript: file.transcript, isWhole: true };
  } catch (error) {
    if (error instanceof TranscriptError || (error as NodeJS.ErrnoException).code) return null;
    throw error;
  }
}

function statedContext({ usage, windowTokens }: StatuslineInput): Footer["context"] {
  const usedTokens = usage && usage.inputTokens + usage.outputTokens;
  return usedTokens === null
    ? null
    : { usedTokens, isEstimate: false, windowTokens, isWindowAssumed: false, reserveTokens: null };
}

async function recordedFooter(input: StatuslineInput): Promise<Footer> {
  const stated = statedContext(input);
  const read = input.transcriptPath === null ? null : await readTranscript(input.transcriptPath);
  if (read === null) return { ...EMPTY_FOOTER, context: stated, cacheExpiresAt: input.cacheExpiresAt };
  const { transcript, isWhole } = read;
  // A gateway's name for a model cannot be compared with the one in a response.
  if (input.model?.startsWith("claude-")) transcript.ledger.facts.model = input.model;
  const state = transcript.state("session", process.env, { agentWindow: input.windowTokens ?? undefined });
  const cache = { expiresAt: input.cacheExpiresAt ?? undefined };
  const footer = buildFooter(state, { isWhole, cache });
  const isWritten = state.snapshot.steps.some(
    ({ response }) => response.usage.inputTokens === input.usage?.inputTokens,
  );
  if (!stated || !footer.context || isWritten) return footer;
  // The file trails the agent, so its totals lack the latest response.
  const context = { ...footer.context, usedTokens: stated.usedTokens, isEstimate: false };
  return { ...footer, context, totals: null, lastResponse: null, cacheExpiresAt: input.cacheExpiresAt };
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
