import { apportion, sumOf } from "../ledger/apportion.ts";
import type { Action } from "./actions.ts";
import { lengthOf } from "./line-ranges.ts";

/** The lines of a command's output that one of its reads printed. */
export interface Printed {
  lines: string[];
  /** False where the output could only be divided by guesswork. */
  isExact: boolean;
}

/** What Codex writes above a command's output. */
const HEADER = /^(?:Command: |Chunk ID: |Exit code: |Script \w+|Wall time)[\s\S]*?\nOutput:\n/;
const TRUNCATION_HEADER = /^(?:Warning: truncated output.*\n)?Total output lines: \d+\n\n/;
const JSON_RESULT = /^(?:\{"output":|[[{\s]+"(?:chunk_id|wall_time_seconds)")/;

/** What the agents write below a file's lines. */
const FOOTER = /\n+(?:\[(?:Showing lines |\d+ more lines)[^\n]*\]|Shell cwd was reset to .*)\s*$/;

/** A script may print a command's whole result, with its output as a JSON string. */
function unwrapJson(body: string): string {
  const strings = Array.from(body.matchAll(/"output":\s*("[^"\\]*(?:\\.[^"\\]*)*")/g), ([, json]) => json);
  try {
    return strings.length > 0 ? (JSON.parse(`[${strings.join()}]`) as string[]).join("") : body;
  } catch {
    return body;
  }
}

/** An output without what the agent put around it. */
export function outputLines(text: string): string[] {
  let body = text.replace(HEADER, "");
  if (text.startsWith("Script ")) body = body.replace(/^\n/, "");
  if (JSON_RESULT.test(body)) body = unwrapJson(body);
  const [own = ""] = body.replace(TRUNCATION_HEADER, "").split(/\n\n<system-reminder>/, 1);
  const lines = (own.slice(0, -400) + own.slice(-400).replace(FOOTER, "")).split("\n");
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

const CUT =
  /…\d+ (?:tokens|chars) truncated…|^\.\.\. \[\d+ (?:lines|characters) truncated\]|^<persisted-output>/;

/** How many lines at the start are where they would be in the whole output. */
export function linesBeforeCut(lines: readonly string[], text: string): number {
  // Pi keeps the end of a long command's output.
  if (/Full output: .*\]\s*$/.test(text.slice(-400))) return 0;
  const cut = lines.findIndex((line) => CUT.test(line));
  return cut === -1 ? lines.length : cut;
}

const askedFor = (action: Action) =>
  action.type === "read" ? lengthOf(action.ranges) : Number.POSITIVE_INFINITY;

/** A read prints as many lines as it asked for, unless its file is shorter. The others share what is left. */
function divide(actions: readonly Action[], lines: string[], printed: Map<Action, Printed>): void {
  const asked = actions.map(askedFor);
  const bounded = asked.filter(Number.isFinite);
  const total = sumOf(bounded, Number);
  const open = asked.length - bounded.length;
  const each = total < lines.length ? (lines.length - total) / open : total / bounded.length / 2;
  const weights = asked.map((count) => (Number.isFinite(count) ? count : each || 1));
  const isExact = actions.length === 1 || (open === 0 && total === lines.length);
  let from = 0;
  apportion(lines.length, weights).forEach((count, at) => {
    const own = lines.slice(from, from + Math.min(count, asked[at] ?? 0));
    printed.set(actions[at] as Action, { lines: own, isExact: isExact && own.length === count });
    from += count;
  });
}

/** Divides an output between the commands that printed it. */
export function printedBy(actions: readonly Action[], lines: string[]): Map<Action, Printed> {
  const printed = new Map<Action, Printed>();
  let waiting: Action[] = [];
  let from = 0;
  for (const action of actions) {
    if (action.type === "write") continue;
    const at = action.type === "echo" && action.line !== "" ? lines.indexOf(action.line, from) : -1;
    if (at === -1) {
      if (action.type !== "echo") waiting.push(action);
      continue;
    }
    divide(waiting, lines.slice(from, at), printed);
    [waiting, from] = [[], at + 1];
  }
  divide(waiting, lines.slice(from), printed);
  return printed;
}
