import type { Operation } from "@brimful/core";
import { writing } from "../../blocks/operations.ts";
import { patchedPaths } from "./patch.ts";

const STRING = ['"', "'", "`"].map((q) => String.raw`${q}[^${q}\\]*(?:\\[^][^${q}\\]*)*${q}`).join("|");
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t", "\n": "" };

function unquote(literal: string): string {
  return literal
    .slice(1, -1)
    .replace(/\\(?:u([\da-f]{4})|([\s\S]))/gi, (_, code: string | undefined, letter: string) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[letter] ?? letter),
    );
}

/** A property of a call's argument: undefined where it is not given, and null where it is computed. */
function propertyOf(name: string, call: string, script: string): string | null | undefined {
  const match = new RegExp(
    String.raw`[{,]\s*["']?${name}["']?\s*(?::\s*(?:(${STRING})|(\w+))\s*[,}]|([,}])|:)`,
  );
  const found = match.exec(call);
  if (!found) return undefined;
  const variable = found[3] ? name : found[2];
  const constant =
    variable && new RegExp(String.raw`\bconst ${variable}\s*=\s*(${STRING})\s*[;\n]`).exec(script);
  const literal = found[1] ?? (constant ? constant[1] : undefined);
  return literal === undefined || /^`[\s\S]*\$\{/.test(literal) ? null : unquote(literal);
}

/** A patch is mostly put in a constant first, so every string in the script is looked at. */
function patchWrites(script: string): Operation[] {
  const strings = script.match(new RegExp(String.raw`(?<!\\)(?:${STRING})`, "g")) ?? [];
  const patches = strings.filter((literal) => literal.includes("*** Begin Patch")).map(unquote);
  return patches.flatMap(patchedPaths).flatMap(writing);
}

/** `exec` takes JavaScript that calls the other tools. Only calls with constant arguments are followed. */
export function scriptOperations(script: string): Operation[] {
  const calls = script.split(/(?=\btools\.\w+\()/).filter((call) => call.startsWith("tools."));
  const lastPatch = calls.findLastIndex((call) => call.startsWith("tools.apply_patch("));
  return calls.flatMap((call, at): Operation[] => {
    if (at === lastPatch) return [...patchWrites(script), { type: "other" }];
    const command = call.startsWith("tools.exec_command(") ? propertyOf("cmd", call, script) : null;
    if (!command) return [{ type: "other" }];
    return [{ type: "command", command, folder: propertyOf("workdir", call, script) }];
  });
}
