import { stringOf } from "../../json.ts";
import {
  type FileChange,
  type Fragment,
  type ProposalReader,
  type ReadText,
  type StatedDiff,
  statedChanges,
} from "../../proposal.ts";

function changesTo(path: string, diffs: readonly StatedDiff[]): FileChange[] {
  const own = diffs.filter((diff) => diff.path === path);
  const deletion = own.find(({ _meta }) => _meta?.kind === "delete");
  if (deletion) return [{ action: "delete", path, text: deletion.oldText ?? "" }];
  return own.length > 0 ? statedChanges(own) : [{ action: "unstated", path }];
}

/** Only the files tell a move from an edit that follows a change whose diff was left out. */
function isMove(from: string, to: string, fragments: readonly Fragment[], readText: ReadText): boolean {
  const fits = (text: string | null) =>
    text !== null && fragments.every(({ before }) => text.includes(before));
  const isRename = fragments.every(({ before, after }) => before === "" && after === "");
  return isRename || !fits(readText(to)) || fits(readText(from));
}

/**
 * The adapter lists every path of a patch, with a move's source just before its target. It gives a move's diff
 * under the target alone, and leaves out any diff of over 1 MiB.
 */
export const proposalOf: ProposalReader = ({ kind, input, diffs, paths }, readText) => {
  if (kind === "switch_mode") return { changes: [], plan: stringOf(input.plan) ?? undefined };
  if (kind !== "edit") return { changes: statedChanges(diffs) };
  const changes: FileChange[] = [];
  for (const path of new Set([...paths, ...diffs.map((diff) => diff.path)])) {
    for (const change of changesTo(path, diffs)) {
      const last = changes.at(-1);
      if (
        last?.action === "unstated" &&
        change.action === "edit" &&
        isMove(last.path, path, change.fragments, readText)
      )
        changes.splice(-1, 1, { action: "move", from: last.path, path, fragments: change.fragments });
      else changes.push(change);
    }
  }
  return { changes };
};
