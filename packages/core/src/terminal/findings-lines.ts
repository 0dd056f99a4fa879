import type { Finding, FindingPart } from "@brimful/protocol";
import type { FilesView, FindingsView } from "../commands/analysis-views.ts";
import type { HeldFile } from "../files/files.ts";
import { formatCost, LIST_PRICE_NOTE } from "../footer/wording.ts";
import { sumOf } from "../ledger/apportion.ts";
import { counted, formatShare, formatTokens } from "../report/format.ts";
import { headingLines, noteLines, spaced, styled } from "./phrases.ts";
import { paint, type Terminal } from "./style.ts";
import { tableLines, wrapText } from "./table.ts";

const MOST = { parts: 5, files: 20 };
const INDENT = "  ";

export const formatListPrice = (amount: number) =>
  formatCost({ amount, isListPrice: true, isAtLeast: false });

function partCells({ label, excerpt, tokens, note, cacheBreak }: FindingPart, terminal: Terminal) {
  const cost = cacheBreak?.cost ? ` · ${formatListPrice(cacheBreak.cost)}` : "";
  const size = cacheBreak ? formatTokens(cacheBreak.repaidTokens) : `~${formatTokens(tokens)}`;
  return [size, excerpt ?? label, styled(note + cost, "dim", terminal)];
}

function findingLines(
  { kind, title, tokens, parts, remedy, cost }: Finding,
  isFull: boolean,
  terminal: Terminal,
) {
  const inner = { ...terminal, width: terminal.width - INDENT.length };
  const shown = isFull ? parts : parts.slice(0, MOST.parts);
  const facts =
    tokens > 0 ? [`~${formatTokens(tokens)}`] : cost ? [`${formatListPrice(cost)} ${LIST_PRICE_NOTE}`] : [];
  const columns = [{ isRight: true }, { shrinks: true, keepsEnd: kind !== "large-output" }, {}];
  const rest = parts.length - shown.length;
  const below = [
    ...tableLines(
      shown.map((part) => partCells(part, terminal)),
      columns,
      inner.width,
    ),
    ...(rest > 0 ? noteLines(`and ${rest} more`, inner) : []),
    ...wrapText(remedy, inner.width - 2).map(
      (line, at) => `${at === 0 ? paint("→", "green", terminal) : " "} ${line}`,
    ),
  ];
  return [...headingLines(title, facts, terminal), ...below.map((line) => INDENT + line)];
}

export function findingsLines({ data, isFull }: FindingsView, terminal: Terminal, command: string): string[] {
  const { findings, usedTokens } = data;
  if (findings.length === 0) return wrapText("No findings: nothing here is worth cutting.", terminal.width);
  const tokens = sumOf(findings, (finding) => finding.tokens);
  const gain = `~${formatTokens(tokens)} of ${formatTokens(usedTokens)} tokens (${formatShare(tokens, usedTokens)}) could be won back`;
  const isCut = !isFull && findings.some(({ parts }) => parts.length > MOST.parts);
  return spaced(
    noteLines(
      `${counted(findings.length, "finding")} · ${tokens > 0 ? gain : "no room to win back"}`,
      terminal,
    ),
    ...findings.map((finding) => findingLines(finding, isFull, terminal)),
    isCut ? noteLines(`"${command} findings full" lists everything.`, terminal) : [],
  );
}

function stateOf({ isStale, staleTokens, repeatedTokens }: HeldFile): string {
  if (isStale) return "stale";
  const stale = staleTokens > 0 ? [`${formatTokens(staleTokens)} stale`] : [];
  return [...stale, ...(repeatedTokens > 0 ? [`${formatTokens(repeatedTokens)} repeated`] : [])].join(", ");
}

export function filesLines({ data, isFull }: FilesView, terminal: Terminal, command: string): string[] {
  const { files, usedTokens } = data;
  if (files.length === 0) return wrapText("The context holds no file that a tool read.", terminal.width);
  const tokens = sumOf(files, (file) => file.tokens);
  const shown = isFull ? files : files.slice(0, MOST.files);
  const header = ["Tokens", "File", "Reads", "Copies", ""].map((name) => styled(name, "dim", terminal));
  const cells = shown.map((file) => [
    `~${formatTokens(file.tokens)}`,
    file.name,
    String(file.reads.length),
    String(file.copies),
    styled(stateOf(file), "amber", terminal),
  ]);
  const columns = [
    { isRight: true },
    { shrinks: true, keepsEnd: true },
    { isRight: true },
    { isRight: true },
    {},
  ];
  const facts = [`~${formatTokens(tokens)} tokens`, `${formatShare(tokens, usedTokens)} of the context`];
  return spaced(
    headingLines(counted(files.length, "file"), facts, terminal),
    tableLines([header, ...cells], columns, terminal.width),
    isFull || files.length <= MOST.files
      ? []
      : noteLines(`"${command} files full" lists the other ${files.length - MOST.files}.`, terminal),
  );
}
