import { readdir } from "node:fs/promises";
import { join } from "node:path";
import type { Environment } from "@brimful/transcripts";
import { KNOWN_AGENTS, knownAgent } from "./known-agents.ts";

export interface TranscriptQuery {
  sessionId: string;
  cwd: string | null;
  agentName: string | null;
  env: Environment;
}

/** Claude Code and Pi both name a folder after the project, each with its own punctuation. */
const lettersOf = (path: string) => path.replace(/[^a-z\d]/gi, "");

/** `<id>.jsonl` for Claude Code, `rollout-<time>-<id>.jsonl` for Codex and `<time>_<id>.jsonl` for Pi. */
function isNamedAfter(name: string, sessionId: string): boolean {
  const ending = `${sessionId}.jsonl`;
  return name.endsWith(ending) && /(?:^|-\d\d-|Z_)$/.test(name.slice(0, -ending.length));
}

async function search(folder: string, depth: number, query: TranscriptQuery): Promise<string | null> {
  const names = await readdir(folder).catch((): string[] => []);
  const file = names.find((name) => isNamedAfter(name, query.sessionId));
  if (file !== undefined) return join(folder, file);
  if (depth === 0) return null;
  const project = lettersOf(query.cwd ?? "");
  const newestFirst = names.filter((name) => !name.endsWith(".jsonl")).sort((a, b) => (a < b ? 1 : -1));
  const likely = newestFirst.filter((name) => lettersOf(name) === project);
  for (const name of new Set([...likely, ...newestFirst])) {
    const found = await search(join(folder, name), depth - 1, query);
    if (found !== null) return found;
  }
  return null;
}

/**
 * Goes by names alone, the likeliest folder first, and never blocks. An agent that is not known by name
 * may still wrap one that is.
 */
export async function findTranscript(query: TranscriptQuery): Promise<string | null> {
  const known = knownAgent(query.agentName);
  for (const { format, depth } of known ? [known] : KNOWN_AGENTS) {
    for (const folder of format.folders(query.env)) {
      const found = await search(folder, depth, query);
      if (found !== null) return found;
    }
  }
  return null;
}
