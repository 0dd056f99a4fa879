import { readFileSync } from "node:fs";
import { isatty } from "node:tty";
import { type Digest, digestOf, Ledger, NO_LIMIT_EVIDENCE } from "@brimful/core";
import {
  buildFooter,
  EMPTY_FOOTER,
  footerLine,
  formatCacheDeadline,
  type LineFigures,
  type LineOptions,
} from "@brimful/core/footer";
import {
  fallbackIdOf,
  indexSiblings,
  notedStartUp,
  noteTold,
  overviewOf,
  updateDigest,
} from "@brimful/sessions";
import {
  canonicalModel,
  claudeCode,
  parseStatuslineInput,
  type StatuslineInput,
  shownWindow,
  unwrittenUsage,
} from "@brimful/transcripts/agents/claude-code";

/** Claude Code sets COLUMNS, and indents the line within them. */
const MARGIN = 4;
const DEFAULT_WIDTH = 120;

/** Claude Code names the file before it writes it, and a new file does not yet say what session it is of. */
function withStatedFacts(read: Digest | null, { model, version, folder }: StatuslineInput): Digest {
  const digest = read ?? digestOf(new Ledger().snapshot());
  const { facts } = digest;
  return {
    ...digest,
    facts: {
      ...facts,
      model: facts.model ?? model?.replace(/\[1m\]$/, "") ?? null,
      agentVersion: facts.agentVersion ?? version,
      cwd: facts.cwd ?? folder,
    },
  };
}

/** The digest with the model that comes next. A gateway's name for it cannot be compared with a response's. */
function withModel(digest: Digest, model: string | null): Digest {
  const { facts } = digest;
  if (!model?.startsWith("claude-") || canonicalModel(model) === canonicalModel(facts.model ?? ""))
    return digest;
  const unknown = { ...NO_LIMIT_EVIDENCE, window: null, workingWindow: null, reserve: null };
  return { ...digest, peakTokens: 0, facts: { ...facts, ...unknown, model: model.replace(/\[1m\]$/, "") } };
}

async function recordedFooter(input: StatuslineInput): Promise<LineFigures> {
  const { env } = process;
  const { transcriptPath, cacheExpiresAt } = input;
  const stored =
    transcriptPath === null ? null : { ...claudeCode.store.inFile(transcriptPath), agent: claudeCode };
  const read = stored && (await updateDigest(stored, env));
  const usage = unwrittenUsage(input, read);
  if (!read && !usage && !input.windowTokens) return { ...EMPTY_FOOTER, cacheExpiresAt };
  const known = withModel(withStatedFacts(read, input), input.model);
  const digest = { ...known, peakTokens: Math.max(known.peakTokens, usage?.inputTokens ?? 0) };
  if (stored && digest.assumedStartUp && notedStartUp(claudeCode, digest.facts, env) === undefined)
    await indexSiblings(stored, digest.facts, env);
  const described = {
    agent: claudeCode,
    id: stored ? fallbackIdOf(stored) : "",
    file: stored?.file ?? null,
    digest,
  };

  const agentWindow = input.windowTokens ?? undefined;
  const expected = overviewOf(described, env, { agentWindow, userWindow: null }).limits.window.tokens;
  const told = { agentWindow, shownWindow: shownWindow(input, digest.facts.agentVersion, expected) };
  if (stored && read && agentWindow) noteTold(stored, digest.facts, told, env);
  const cache = { expiresAt: cacheExpiresAt ?? undefined };
  const footer = buildFooter(overviewOf(described, env, { ...told, cache }));
  if (!usage || !footer.context) return footer;
  // The file trails the agent, so its totals lack the latest response.
  const context = {
    ...footer.context,
    usedTokens: usage.inputTokens + usage.outputTokens,
    isEstimate: false,
  };
  return { ...footer, context, totals: null, lastResponse: null, cacheExpiresAt };
}

export async function runStatusline({ parts }: Pick<LineOptions, "parts">): Promise<void> {
  const input = parseStatuslineInput(isatty(0) ? "" : readFileSync(0, "utf8"));
  const recorded = await recordedFooter(input);
  const footer: LineFigures = {
    ...recorded,
    planLimits: input.planLimits,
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
  const line = footerLine(footer, terminal, Date.now(), { parts, formatCache: formatCacheDeadline });
  process.stdout.write(`${line}\n`);
}
