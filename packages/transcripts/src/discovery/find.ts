import { opendirSync, realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import type { SessionFacts } from "@brimful/core";
import type { Environment } from "../agent.ts";
import { AGENTS } from "../agents/index.ts";
import { tryStat } from "../file/follow.ts";
import { explain, MissingFileError } from "../file/open-file.ts";
import { peekHead, peekTranscript } from "../file/peek.ts";
import { type Transcript, TranscriptError } from "../transcript.ts";
import { transcriptsUnder } from "./walk.ts";

export interface FoundFile {
  path: string;
  /** Milliseconds since the epoch. */
  updatedAt: number;
}

export function agentFolders(env: Environment): { folder: string; depth: number }[] {
  return AGENTS.flatMap((format) => format.folders(env).map((folder) => ({ folder, depth: format.depth })));
}

/** Why any of the agents' folders that exist cannot be read. Discovery passes over them. */
export function folderProblems(env: Environment): string[] {
  return agentFolders(env).flatMap(({ folder }) => {
    try {
      opendirSync(folder).closeSync();
      return [];
    } catch (error) {
      const problem = explain(folder, error);
      return problem instanceof MissingFileError ? [] : (problem as Error).message;
    }
  });
}

/** Every file that may be a transcript, newest first. */
export function findFiles(env: Environment): FoundFile[] {
  const paths = new Set(agentFolders(env).flatMap(({ folder, depth }) => transcriptsUnder(folder, depth)));
  return [...paths]
    .map((path) => ({ path, updatedAt: tryStat(path)?.mtimeMs ?? 0 }))
    .sort((a, b) => b.updatedAt - a.updatedAt);
}

/** Agents' folders also hold other files, and sessions in which nothing was ever said. Those give null. */
export function asSession(path: string, read: (path: string) => Transcript): Transcript | null {
  try {
    const transcript = read(path);
    return transcript.ledger.items.length > 0 ? transcript : null;
  } catch (error) {
    if (error instanceof TranscriptError) return null;
    throw error;
  }
}

function spellingsOf(folder: string): string[] {
  const spellings = [resolve(folder)];
  if (tryStat(folder)) spellings.push(realpathSync.native(folder));
  return spellings.map(comparable);
}

/** Windows ignores case and takes either slash. */
function comparable(folder: string): string {
  const path = /^[a-z]:[\\/]/i.test(folder) ? folder.toLowerCase().replaceAll("\\", "/") : folder;
  return path.replace(/(?<=.)\/+$/, "");
}

/** The newest top-level session, among those of the folder if one is given. */
export function newestSession(
  files: readonly FoundFile[],
  cwd?: string,
  folderOf = (facts: SessionFacts) => facts.cwd,
): string | undefined {
  const folders = cwd === undefined ? null : spellingsOf(cwd);
  return files.find(({ path }) => {
    const facts = asSession(path, peekHead)?.ledger.facts;
    return (
      facts && !facts.isSubagent && (folders === null || folders.includes(comparable(folderOf(facts) ?? "")))
    );
  })?.path;
}

/** The newest file of each session whose id starts with the text. An id in full has no rivals. */
export function sessionsWithId(files: readonly FoundFile[], id: string): string[] {
  // Agents name a file after its session, so the others seldom need to be opened.
  const named = files.filter(({ path }) => basename(path).includes(id));
  for (const candidates of [named, files]) {
    const paths = new Map<string, string>();
    for (const { path } of candidates) {
      // A resumed session's own id may come only after the history that it copied.
      const facts = asSession(path, candidates === named ? peekTranscript : peekHead)?.ledger.facts;
      const own = facts && (facts.id ?? basename(path, ".jsonl"));
      if (own === id) return [path];
      if (own?.startsWith(id) && !paths.has(own)) paths.set(own, path);
    }
    if (paths.size > 0) return [...paths.values()];
  }
  return [];
}
