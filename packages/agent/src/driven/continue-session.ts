import { statSync } from "node:fs";
import { asSession, type Environment, homeOf, peekTranscript } from "@brimful/transcripts";
import { resolveFolder } from "../folders/paths.ts";
import { summaryOf } from "../sessions/session-list.ts";
import type { Sessions } from "../sessions/sessions.ts";
import { configuredAgent } from "./agents.ts";
import { DrivenSession } from "./driven-session.ts";

/** An agent that waits for its user writes nothing, so a recent write is the only sign of one. */
const RECENT_MS = 2 * 60_000;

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
  const modifiedAt = file === null ? undefined : statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  if (file === null || modifiedAt === undefined)
    throw new Error("This session has no transcript to go on from.");
  const state = reading?.state ?? asSession(file, peekTranscript)?.state(file, env);
  const { id, cwd, isSubagent } = state?.snapshot.facts ?? {};
  if (!state || !id || !cwd) throw new Error("This transcript does not name its session and its folder.");
  if (isSubagent) throw new Error("A subagent's session cannot be continued.");
  const place = resolveFolder(cwd, { cwd, home: homeOf(env) });
  if ("problem" in place) throw new Error(`Its folder is needed: ${place.problem}`);
  const isInUse =
    summaryOf(sessionId, state, modifiedAt, env).isWorking || Date.now() - modifiedAt < RECENT_MS;
  if (isInUse && !isConfirmed) return false;
  const origin = { kind: "resume", sessionId: id, hasTranscript: true } as const;
  sessions.drive({
    agent: configuredAgent(state.agent.id, env),
    folder: place.folder,
    origin,
    file,
    reading,
  });
  return true;
}
