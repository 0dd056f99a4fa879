import { sumOf } from "../ledger/apportion.ts";

/** First and last line, from 1. The last may be infinite, and lines counted from the end are negative. */
export type LineRange = readonly [number, number];

export const ALL_LINES: readonly LineRange[] = [[1, Number.POSITIVE_INFINITY]];

export const lengthOf = (ranges: readonly LineRange[]) => sumOf(ranges, ([from, to]) => to - from + 1);

/** The lines of the file that are left when a filter picks `picked` from those that it is given. */
export function pickLines(given: readonly LineRange[], picked: readonly LineRange[]): LineRange[] | null {
  const [only, ...others] = given;
  if (!only || others.length > 0) return null;
  const [first, last] = only;
  const ranges = picked.map(([from, to]): LineRange => {
    if (from > 0) return [first + from - 1, Math.min(last, first + to - 1)];
    return last === Number.POSITIVE_INFINITY ? [from, to] : [Math.max(first, last + from + 1), last];
  });
  return ranges.filter(([from, to]) => from <= to);
}

/** The numbers of the first `count` lines that were printed. */
export function lineNumbers(ranges: readonly LineRange[], count: number): number[] {
  const numbers: number[] = [];
  for (const [from, to] of ranges) {
    // A short file's tail is all of it, and still ends at its last line.
    const first = from < 0 && to === -1 ? Math.max(from, -count) : from;
    for (let line = first; line <= to && numbers.length < count; line++) numbers.push(line);
  }
  return numbers;
}

export function rangesOf(numbers: Iterable<number>): LineRange[] {
  const ranges: [number, number][] = [];
  for (const line of numbers) {
    const last = ranges.at(-1);
    if (last?.[1] === line - 1) last[1] = line;
    else ranges.push([line, line]);
  }
  return ranges;
}
