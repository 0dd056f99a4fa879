import { basename } from "node:path";
import type { SessionState } from "@brimful/core";
import { asSession, type Environment, type FoundFile, peekTranscript } from "@brimful/transcripts";
import type { Settings } from "../settings/settings.ts";
import { userLimits } from "../settings/windows.ts";

/** A session as its file's head and tail show it. */
export interface ListedSession extends FoundFile {
  state: SessionState;
}

export const titleOf = (state: SessionState) => state.snapshot.facts.title ?? "Untitled session";

/** Null for a file that holds no session. */
export function listSession(file: FoundFile, env: Environment, settings: Settings): ListedSession | null {
  const transcript = asSession(file.path, peekTranscript);
  const state = transcript?.state(basename(file.path, ".jsonl"), env, userLimits(transcript, settings));
  return state ? { ...file, state } : null;
}
