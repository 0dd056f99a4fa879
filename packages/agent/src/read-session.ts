import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { counted, type SessionState, shareable } from "@brimful/core";
import type { ContextReport } from "@brimful/protocol";
import {
  type Environment,
  findFiles,
  newestSession,
  sessionsWithId,
  TranscriptError,
  TranscriptFile,
} from "@brimful/transcripts";
import { contextSourceOf } from "./context-source/index.ts";
import { readSettings } from "./settings/settings.ts";
import { userLimits } from "./settings/windows.ts";

export interface SessionQuery {
  /** A file, or a session's id or the start of one. Without it, the newest session of `cwd` is taken. */
  session?: string | undefined;
  cwd?: string;
  env?: Environment;
}

function findSession({ session, cwd = process.cwd(), env = process.env }: SessionQuery): string {
  if (session === undefined) {
    const newest = newestSession(findFiles(env), cwd);
    if (newest) return newest;
    throw new TranscriptError(`No session was found for ${cwd}. "brimful sessions" lists the others.`);
  }
  const path = resolve(cwd, session);
  if (/[\\/]|\.jsonl?$/.test(session) || existsSync(path)) return path;
  const [match, ...rivals] = sessionsWithId(findFiles(env), session);
  if (match === undefined) throw new TranscriptError(`No file or session is called ${session}.`);
  if (rivals.length > 0)
    throw new TranscriptError(`${rivals.length + 1} sessions' ids start with ${session}.`);
  return match;
}

export async function readSession(
  query: SessionQuery,
): Promise<{ file: TranscriptFile; state: SessionState }> {
  const { env = process.env } = query;
  const file = new TranscriptFile(findSession(query));
  await file.update();
  return { file, state: file.state(env, userLimits(file.transcript, readSettings(env).settings)) };
}

/** The session as request number `request` sent it, within the limits that it has now. */
export function stateAt(state: SessionState, request: number): SessionState {
  const snapshot = state.snapshot.at(request);
  if (snapshot) return { ...state, snapshot };
  throw new TranscriptError(
    `There is no request ${request}: the session has ${counted(state.snapshot.steps.length, "request")}.`,
  );
}

/** The report that `brimful context --json` prints. It is safe to share. */
export async function readContextReport(query: SessionQuery = {}): Promise<ContextReport> {
  const { file, state } = await readSession(query);
  const { report, home } = contextSourceOf(file, state, query.env ?? process.env);
  return shareable(report, home);
}
