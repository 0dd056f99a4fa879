import type { JsonObject } from "./json.ts";

/** A stretch of a file, as it is and as it would be. */
export interface Fragment {
  before: string;
  after: string;
}

/** ACP's diff. Adapters put whole files and fragments in it alike. */
export interface StatedDiff {
  path: string;
  oldText?: string | null;
  newText: string;
  _meta?: JsonObject | null;
}

/** A tool call as an ACP adapter states it. */
export interface StatedCall {
  name: string;
  kind: string | null;
  input: JsonObject;
  diffs: readonly StatedDiff[];
  paths: readonly string[];
}

export type FileChange =
  /** The whole file, in place of whatever is there. */
  | { action: "write"; path: string; text: string }
  /** `isRepeated` says that each fragment stands for all its occurrences, which could not be listed. */
  | { action: "edit"; path: string; fragments: Fragment[]; isRepeated?: boolean }
  | { action: "move"; path: string; from: string; fragments: Fragment[] }
  | { action: "delete"; path: string; text: string }
  /** The agent names the file, and does not say what it does to it. */
  | { action: "unstated"; path: string };

/** What a call would do. */
export interface Proposal {
  changes: FileChange[];
  /** Markdown. */
  plan?: string | undefined;
}

/** A file's present text, or null where that is not to be had. */
export type ReadText = (path: string) => string | null;

export type ProposalReader = (call: StatedCall, readText: ReadText) => Proposal;

/** By ACP's own rules. A diff without an old text claims a new file, which adapters do not check. */
export function statedChanges(diffs: readonly StatedDiff[]): FileChange[] {
  const changes: FileChange[] = [];
  for (const { path, oldText = null, newText: after } of diffs) {
    const last = changes.at(-1);
    if (oldText === null) changes.push({ action: "write", path, text: after });
    else if (last?.action === "edit" && last.path === path) last.fragments.push({ before: oldText, after });
    else changes.push({ action: "edit", path, fragments: [{ before: oldText, after }] });
  }
  return changes;
}

export const statedProposal: ProposalReader = ({ diffs }) => ({ changes: statedChanges(diffs) });
