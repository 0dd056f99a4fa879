import { readSession } from "@brimful/agent";
import { contextSourceOf } from "@brimful/agent/context-source";
import { contextView, helpView, jsonView, parseContextCommand, type View } from "@brimful/core/commands";
import { printJson, warnOfSettings } from "./output.ts";

const USAGE_STATUS = 2;

/** Laying text out loads a library that JSON has no use for. */
async function print(view: View, stream: NodeJS.WriteStream): Promise<void> {
  if (view.kind === "json") printJson(view.report);
  else (await import("./print-view.ts")).printView(view, stream);
}

export async function runContext(
  options: { session?: string; json?: boolean },
  words: string[] = [],
): Promise<void> {
  const command = parseContextCommand(words.join(" "));
  if (command.words === "help") {
    if (command.problem) process.exitCode = USAGE_STATUS;
    return print(helpView(command.problem), command.problem ? process.stderr : process.stdout);
  }
  warnOfSettings();
  const { file, state } = await readSession({ session: options.session });
  const source = contextSourceOf(file, state, process.env);
  return print(options.json ? jsonView(source) : contextView(command, source), process.stdout);
}
