import { counted, type Reading, withSnapshot } from "@brimful/core";
import { TranscriptError } from "@brimful/transcripts";
import { findSession, type SessionQuery } from "./find-session.ts";
import { Session } from "./session.ts";

/** Finds a session and reads all of it. It throws a `TranscriptError` that names the cause. */
export async function readSession(query: SessionQuery = {}): Promise<Reading> {
  return new Session(await findSession(query), query.env ?? process.env).update();
}

/** The session as request number `request` sent it, within the limits that it has now. */
export function readingAt(reading: Reading, request: number): Reading {
  const snapshot = reading.snapshot.at(request);
  if (snapshot) return withSnapshot(reading, snapshot);
  const requests = counted(reading.snapshot.steps.length, "request");
  throw new TranscriptError(`There is no request ${request}: the session has ${requests}.`);
}
