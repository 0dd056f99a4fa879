import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { McpServer } from "@agentclientprotocol/sdk";

export interface CommandLine {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string;
}

export interface Launch extends CommandLine {
  /** The folder under which the agent writes its transcripts. */
  transcripts: string;
  /** What to pass in `session/new`. Empty where the agent reads its servers from a file. */
  mcpServers: McpServer[];
}

export function transcriptFiles({ transcripts }: Launch): string[] {
  if (!existsSync(transcripts)) return [];
  return readdirSync(transcripts, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".jsonl"))
    .sort()
    .map((name) => join(transcripts, name));
}

export function transcriptText(launch: Launch): string {
  return transcriptFiles(launch)
    .map((file) => readFileSync(file, "utf8"))
    .join("");
}
