import type { Reading } from "@brimful/core";
import { parseContextCommand, splitSlashCommand, viewText } from "@brimful/core/commands";
import { answerContext } from "@brimful/sessions";
import type { Environment } from "@brimful/transcripts";
import * as z from "zod/mini";
import { fields } from "./messages.ts";

const CONTEXT_COMMAND = {
  name: "context",
  description: "Show what fills the context window",
  input: { hint: "a subcommand, or help" },
};

const promptSchema = z.tuple([z.object({ type: z.literal("text"), text: z.string() })], z.unknown());

/** What follows `/context`, or null for any other prompt. Editors may attach the open file after it. */
export function contextArgument(prompt: unknown): string | null {
  const command = splitSlashCommand(promptSchema.safeParse(prompt).data?.[0].text ?? "");
  return command?.name === CONTEXT_COMMAND.name ? command.argument : null;
}

/** The agent's commands, with the relay's `/context` in place of its own. */
export function withContextCommand(commands: unknown): unknown[] {
  const isOther = (command: unknown) => fields.safeParse(command).data?.name !== CONTEXT_COMMAND.name;
  return [...(Array.isArray(commands) ? commands.filter(isOther) : []), CONTEXT_COMMAND];
}

/** Clients render Markdown, and the tables need a fixed-width font. */
function fenced(text: string, language: string): string {
  let fence = "```";
  for (const [run] of text.matchAll(/`{3,}/g)) if (run.length >= fence.length) fence = `${run}\``;
  return `${fence}${language}\n${text}\n${fence}\n`;
}

export async function contextMessage(argument: string, reading: Reading, env: Environment): Promise<string> {
  const view = await answerContext(parseContextCommand(argument), reading, env);
  return fenced(viewText(view), view.kind === "json" ? "json" : "text");
}
