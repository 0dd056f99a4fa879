import { existsSync } from "node:fs";
import { asSession, type Environment, homeOf, peekTranscript } from "@brimful/transcripts";
import { resolveFolder } from "../folders/paths.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { configuredAgent } from "./agents.ts";
import { DrivenSession } from "./driven-session.ts";
import { mayBeInUse } from "./in-use.ts";
import { folderOfSession } from "./stored-session.ts";

/** Returns false, and does nothing, where the transcript may still be being written and that is not confirmed. */
export function continueSession(
  sessions: Sessions,
  { sessionId, isConfirmed }: { sessionId: string; isConfirmed: boolean },
  env: Environment,
): boolean {
  const watched = sessions.get(sessionId);
  if (watched instanceof DrivenSession) return true;
  const { file } = watched;
  const reading = watched.publisher.latest ?? undefined;
  if (file === null || !existsSync(file)) throw new Error("This session has no transcript to go on from.");
  const state = reading?.state ?? asSession(file, peekTranscript)?.state(file, env);
  const { id, isSubagent } = state?.snapshot.facts ?? {};
  const cwd = state && folderOfSession(state.agent.id, state.snapshot.facts, env);
  if (!state || !id || !cwd) throw new Error("This transcript does not name its session and its folder.");
  if (isSubagent) throw new Error("A subagent's session cannot be continued.");
  const place = resolveFolder(cwd, { cwd, home: homeOf(env) });
  if ("problem" in place) throw new Error(`Its folder is needed: ${place.problem}`);
  const agent = configuredAgent(state.agent.id, env);
  if (!isConfirmed && mayBeInUse(agent, file, state, env)) return false;
  const origin = { kind: "resume", sessionId: id, hasTranscript: true } as const;
  sessions.drive({ agent, folder: place.folder, origin, file, reading });
  return true;
}
