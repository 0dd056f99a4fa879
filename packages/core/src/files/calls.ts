import type { Block } from "../ledger/events.ts";
import { type Action, patchedPaths, writesTo } from "./actions.ts";
import { type Place, resolvePath } from "./paths.ts";
import { scriptActions } from "./script.ts";
import { shellActions } from "./shell.ts";

export type ToolKind = "read" | "edit" | "patch" | "shell" | "script";

const TOOLS: Record<ToolKind, readonly string[]> = {
  read: ["Read", "read", "view_image"],
  edit: ["Edit", "MultiEdit", "NotebookEdit", "Write", "edit", "write"],
  patch: ["apply_patch"],
  shell: [
    "Bash",
    "PowerShell",
    "bash",
    "powershell",
    "exec_command",
    "shell",
    "shell_command",
    "local_shell",
  ],
  script: ["exec"],
};

const KINDS = new Map(
  Object.entries(TOOLS).flatMap(([kind, names]) => names.map((name) => [name, kind as ToolKind] as const)),
);

/** Undefined for a tool that is not known to touch files. */
export const toolKind = (name: string | undefined) => KINDS.get(name ?? "");

const textOf = (value: unknown) => (typeof value === "string" ? value : undefined);

/** Older versions of Codex give a command as a list of words. */
function commandOf(given: unknown): string {
  if (!Array.isArray(given)) return textOf(given) ?? "";
  return given.map((word) => `'${textOf(word)?.replaceAll("'", String.raw`'\''`)}'`).join(" ");
}

/** `shell` is left in the folder that a command ends in, unless the call names its own. */
export function callActions({ group, input = {} }: Block, session: Place, shell: Place): Action[] {
  const fields = typeof input === "string" ? { input } : input;
  const given = textOf(fields.file_path ?? fields.notebook_path ?? fields.path);
  const path = given ? resolvePath(given, session) : null;
  switch (toolKind(group)) {
    case "read": {
      const from = typeof fields.offset === "number" ? Math.max(1, Math.floor(fields.offset)) : 1;
      const ranges = [[from, Number.POSITIVE_INFINITY] as const];
      return path === null ? [] : [{ type: "read", path, ranges, isNumbered: group === "Read" }];
    }
    case "edit":
      return writesTo([path]);
    case "patch":
      return writesTo(patchedPaths(textOf(fields.input) ?? "").map((file) => resolvePath(file, session)));
    case "script":
      return scriptActions(textOf(fields.input) ?? "", session);
    default: {
      const workdir = textOf(fields.workdir ?? fields.working_directory);
      const place = workdir ? { ...session, folder: resolvePath(workdir, session) } : shell;
      return shellActions(commandOf(fields.command ?? fields.cmd), place);
    }
  }
}
