import type { LineRange } from "./line-ranges.ts";

export interface ReadAction {
  type: "read";
  path: string;
  ranges: readonly LineRange[];
  /** Whether each line is printed after its number. */
  isNumbered: boolean;
}

/** What a call does, in order, as far as its arguments show. Paths are resolved. */
export type Action =
  | ReadAction
  | { type: "write"; path: string }
  /** A line that is known in advance, which tells one command's output from the next's. */
  | { type: "echo"; line: string }
  /** Output that is no file's lines. */
  | { type: "print" };

export const PRINT: Action = { type: "print" };

export const writesTo = (paths: readonly (string | null)[]): Action[] =>
  paths.flatMap((path) => (path === null ? [] : { type: "write", path }));

/** The files that one of Codex's patches names. */
export function patchedPaths(patch: string): string[] {
  const headers = patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm);
  return Array.from(headers, ([, path = ""]) => path.trim());
}
