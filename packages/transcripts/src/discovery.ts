import type { SessionFacts } from "@brimful/core";
import type { Agent } from "./agent.ts";
import { AGENTS, ANY_AGENT } from "./agents/index.ts";
import type { Scope } from "./environment.ts";
import { MissingFileError, TranscriptError } from "./errors.ts";
import { refusalOf } from "./stores/files/refusal.ts";
import { firstRecords } from "./stores/jsonl/lines.ts";
import type { StoreEntry } from "./stores/store.ts";
import { Transcript, UNRECOGNISED_LIMIT } from "./transcript.ts";

/** A session is named by its agent and its key. */
export interface StoredSession extends StoreEntry {
  agent: Agent;
}

/** Whose a session is, as its first records say. */
export type Identity = Pick<SessionFacts, "id" | "parentId" | "isSubagent" | "cwd">;

/** All that may be a session, newest first. Nothing is opened. */
export function listSessions(scope: Scope, agents = AGENTS): StoredSession[] {
  return agents
    .flatMap((agent) => agent.store.list(scope).map((entry) => ({ ...entry, agent })))
    .sort((a, b) => b.updatedAt - a.updatedAt);
}

/** Calls back with each that is there now, and then with each that appears, changes or goes. */
export function watchSessions(
  scope: Scope,
  onChange: (name: Pick<StoredSession, "agent" | "key">, stored: StoredSession | null) => void,
): () => void {
  const stops = AGENTS.map((agent) =>
    agent.store.watch(scope, (key, entry) => onChange({ agent, key }, entry && { ...entry, agent })),
  );
  return () => {
    for (const stop of stops) stop();
  };
}

/** By the id that a running agent has given it. */
export async function findRunningSession(id: string, scope: Scope, agents = AGENTS) {
  for (const agent of agents) {
    const entry = await agent.store.find(id, scope);
    if (entry) return { ...entry, agent } satisfies StoredSession;
  }
  return null;
}

/** The first record that only one agent writes says whose the file is. It throws where none does. */
export function sessionInFile(file: string): StoredSession {
  let lines = 0;
  for (const record of firstRecords(file)) {
    const agent = record && AGENTS.find((each) => each.recognises(record));
    if (agent) return { ...agent.store.inFile(file), agent };
    if (++lines > UNRECOGNISED_LIMIT) break;
  }
  throw refusalOf(file, ANY_AGENT);
}

/** The session as its file has it now. */
export function relisted(stored: StoredSession): StoredSession {
  return { ...stored, ...stored.agent.store.inFile(stored.file), key: stored.key };
}

/** Why any of the agents' folders that exist cannot be read. */
export const folderProblems = (scope: Scope) => AGENTS.flatMap(({ store }) => store.problems(scope));

/** Agents' folders also hold other files, and sessions in which nothing was ever said. Those give null. */
export function identityOf(stored: StoredSession, onProblem?: (message: string) => void): Identity | null {
  const { agent } = stored;
  const transcript = new Transcript(agent, () => null);
  const { facts, items } = transcript.ledger;
  let isInCopies = false;
  try {
    for (const record of agent.store.head(stored)) {
      transcript.read(record);
      isInCopies = (record && agent.folderOf?.(record)?.isCopied) ?? isInCopies;
      if (transcript.isForeign || (facts.cwd !== null && items.length > 0 && !isInCopies)) break;
    }
  } catch (error) {
    if (!(error instanceof TranscriptError)) throw error;
    if (!(error instanceof MissingFileError)) onProblem?.(error.message);
    return null;
  }
  const { id, parentId, isSubagent, cwd } = facts;
  return items.length > 0 ? { id, parentId, isSubagent, cwd } : null;
}
