import { type Environment, type Identity, identityOf, type StoredSession } from "@brimful/transcripts";
import { currentDigest } from "./update-digest.ts";

/** From the index where it is up to date, else from the session's first records. Null for no session. */
export function knownIdentity(stored: StoredSession, env: Environment): Identity | null {
  return currentDigest(stored, env)?.facts ?? identityOf(stored);
}
