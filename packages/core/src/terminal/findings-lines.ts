import type { Finding, FindingPart } from "@brimful/protocol";
import type { FindingsView } from "../commands/analysis-views.ts";
import { describeFindings, describeGain, describePart } from "../findings/wording.ts";
import { headingLines, noteLines, spaced, styled } from "./phrases.ts";
import { paint, type Terminal } from "./style.ts";
import { tableLines, wrapText } from "./table.ts";

const MOST_PARTS = 5;
const INDENT = "  ";

function partCells(part: FindingPart, terminal: Terminal) {
  const { figure, text, note } = describePart(part);
  return [figure, text, styled(note, "dim", terminal)];
}

function findingLines(finding: Finding, isFull: boolean, terminal: Terminal) {
  const { kind, title, parts, remedy } = finding;
  const inner = { ...terminal, width: terminal.width - INDENT.length };
  const shown = isFull ? parts : parts.slice(0, MOST_PARTS);
  const gain = describeGain(finding);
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
  return [
    ...headingLines(title, gain === null ? [] : [gain], terminal),
    ...below.map((line) => INDENT + line),
  ];
}

export function findingsLines({ data, isFull }: FindingsView, terminal: Terminal, command: string): string[] {
  const { findings, usedTokens } = data;
  if (findings.length === 0) return wrapText("No findings: nothing here is worth cutting.", terminal.width);
  const { title, facts } = describeFindings(findings, usedTokens);
  const isCut = !isFull && findings.some(({ parts }) => parts.length > MOST_PARTS);
  return spaced(
    noteLines([title, ...facts].join(" · "), terminal),
    ...findings.map((finding) => findingLines(finding, isFull, terminal)),
    isCut ? noteLines(`"${command} findings full" lists everything.`, terminal) : [],
  );
}
