import { type Environment, type Identity, identityOf, type StoredSession } from "@brimful/transcripts";
import { removeEntry } from "./entries.ts";
import { currentDigest } from "./update-digest.ts";

/** From a session's first records. A file that no longer holds one leaves the index, with its title. */
export function freshIdentity(
  stored: StoredSession,
  env: Environment,
  onProblem?: (message: string) => void,
) {
  const identity = identityOf(stored, onProblem);
  if (!identity) removeEntry(stored, env);
  return identity;
}

/** From the index where it is up to date, else from the session's first records. Null for no session. */
export function knownIdentity(stored: StoredSession, env: Environment): Identity | null {
  return currentDigest(stored, env)?.facts ?? identityOf(stored);
}
