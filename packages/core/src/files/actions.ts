import type { LineRange } from "./line-ranges.ts";

export interface ReadAction {
  type: "read";
  path: string;
  ranges: readonly LineRange[];
  /** Matches the number that each line is printed after, if there is one. */
  lineNumber: RegExp | null;
}

export interface WriteAction {
  type: "write";
  path: string;
}

/** What a call does, in order, as far as its arguments show. Paths are resolved. */
export type Action =
  | ReadAction
  | WriteAction
  /** A line that is known in advance, which tells one command's output from the next's. */
  | { type: "echo"; line: string }
  /** Output that is no file's lines. */
  | { type: "print" };

export const PRINT: Action = { type: "print" };

export const writesTo = (paths: readonly (string | null)[]): Action[] =>
  paths.flatMap((path) => (path === null ? [] : { type: "write", path }));
