import { statSync } from "node:fs";
import type { SessionState } from "@brimful/core";
import type { Environment } from "@brimful/transcripts";
import { summaryOf } from "../sessions/session-list.ts";
import type { ConfiguredAgent } from "./agents.ts";
import { readStoredSession } from "./stored-session.ts";
import { isUsedSince } from "./transcript-growth.ts";

/** An agent that waits for its user writes nothing, so a recent write is the only sign of one. */
const RECENT_MS = 2 * 60_000;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Whether a terminal, or another copy of the app, may still have the session open. */
export function mayBeInUse(
  agent: ConfiguredAgent,
  file: string,
  state: SessionState,
  env: Environment,
): boolean {
  const stored = readStoredSession(agent.id, state.id, env);
  if (stored?.pid && stored.pid !== process.pid && isRunning(stored.pid)) return true;
  if (stored && !isUsedSince({ file, bytes: stored.transcriptBytes }, agent.preset)) return false;
  const modifiedAt = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return summaryOf(state.id, state, modifiedAt, env).isWorking || Date.now() - modifiedAt < RECENT_MS;
}
