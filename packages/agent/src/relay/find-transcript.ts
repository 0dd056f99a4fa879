import { type Environment, findRunningSession, type StoredSession } from "@brimful/transcripts";
import { knownAgent } from "./known-agents.ts";

export interface TranscriptQuery {
  sessionId: string;
  cwd: string | null;
  agentName: string | null;
  env: Environment;
}

/** An agent that is not known by name may still wrap one that is. */
export function findTranscript({
  sessionId,
  cwd,
  agentName,
  env,
}: TranscriptQuery): Promise<StoredSession | null> {
  const known = knownAgent(agentName);
  return findRunningSession(sessionId, { env, cwd: cwd ?? process.cwd() }, known && [known]);
}
