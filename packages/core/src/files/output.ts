import { apportion, sumOf } from "../ledger/apportion.ts";
import type { Action } from "./actions.ts";
import { lengthOf } from "./line-ranges.ts";

/** The lines of a command's output that one of its reads printed. */
export interface Printed {
  lines: string[];
  /** False where the output could only be divided by guesswork. */
  isExact: boolean;
}

export function linesOf(text: string): string[] {
  const lines = text.split("\n");
  return lines.at(-1) === "" ? lines.slice(0, -1) : lines;
}

/** The lines at the start that are where they would be in the whole output. */
export function linesBeforeCut(lines: string[], cutMark: RegExp | null): string[] {
  const cut = cutMark ? lines.findIndex((line) => cutMark.test(line)) : -1;
  return cut === -1 ? lines : lines.slice(0, cut);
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
