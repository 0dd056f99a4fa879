import { labelOf } from "@brimful/core";

export type CdMode = "resume" | "new" | "fork";

export type CdCommand = { path: string; mode: CdMode } | { problem: string };

export const CD_FLAGS = {
  "--new": "always start a session there",
  "--fork": "copy this session's history there",
};

/** A flag stands before or after the path, so the path may hold spaces without quotes. */
const FLAG = /^(--\S*)\s*|\s+(--[^\s"']*)$/;

/** Takes what follows `/cd`. A backslash is left alone, as Windows paths need, unless a space follows. */
export function parseCd(argument: string): CdCommand {
  const flags = new Set<string>();
  let rest = argument.trim();
  for (let match = FLAG.exec(rest); match; match = FLAG.exec(rest)) {
    flags.add((match[1] ?? match[2] ?? "").toLowerCase());
    rest = rest.replace(FLAG, "");
  }
  const unknown = [...flags].find((flag) => !Object.hasOwn(CD_FLAGS, flag));
  if (unknown) return { problem: `Unknown option ${labelOf(unknown)}.` };
  if (flags.size > 1) return { problem: "Choose one of --new and --fork." };
  const quoted = /^(["'])([\s\S]*)\1$/.exec(rest)?.[2];
  if (quoted === undefined && /^["']/.test(rest)) return { problem: "The path's quote is not closed." };
  const path = quoted ?? rest.replaceAll("\\ ", " ");
  if (path === "") return { problem: "Name a folder." };
  return { path, mode: flags.has("--new") ? "new" : flags.has("--fork") ? "fork" : "resume" };
}
