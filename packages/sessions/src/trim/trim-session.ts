import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import type { Reading } from "@brimful/core";
import {
  obstacleSentence,
  planTrim,
  type TrimChoices,
  type TrimObstacle,
  type TrimPlan,
} from "@brimful/core/trim";
import { listSessions, type Scope, type StoredSession, TranscriptError } from "@brimful/transcripts";
import { Edits, marked, type Trimmer } from "@brimful/transcripts/trim";
import { folderOfSession } from "../driven-note.ts";
import { sessionsWithId } from "../find-session.ts";
import { titleOf } from "../overview.ts";
import { readWhole } from "./whole-session.ts";
import { writeCopy } from "./write-copy.ts";

/** Every stub repeats the id, so it is cut short. This much of a UUID is 48 bits. */
const SHORT_ID = 13;

const TITLE_START = "Trimmed: ";

export interface TrimmedCopy {
  sessionId: string;
  file: string;
  /** The command that resumes it, to be run in `cwd`. */
  resume: string[];
  cwd: string;
  plan: TrimPlan;
  /** What went wrong after the copy was written, and does not keep it from being resumed. */
  problems: string[];
}

/** The session should not be trimmed as it is. Nothing was written. */
export class TrimRefusal extends TranscriptError {
  constructor(
    readonly obstacle: TrimObstacle,
    plan: TrimPlan,
  ) {
    super(obstacleSentence(obstacle, plan));
  }
}

function trimmerOf({ agent }: StoredSession): Promise<Trimmer> {
  if (!agent.loadTrimmer) throw new TranscriptError(`${agent.label}'s sessions cannot be trimmed.`);
  return agent.loadTrimmer();
}

/** What `brimful show` finds the session by: its id, or its file where that lies outside its agent's folders. */
async function nameInStubs({ file }: StoredSession, id: string, scope: Scope): Promise<string> {
  const sessions = listSessions(scope);
  if (!sessions.some((each) => each.file === file)) return file;
  for (const name of [id.slice(0, SHORT_ID), id]) {
    const found = await sessionsWithId(sessions, name, scope.env);
    if (found.length === 1 && found[0]?.file === file) return name;
  }
  return file;
}

/** What `trimSession` would do, given a reading of the session. Nothing is written. */
export async function previewTrim(
  stored: StoredSession,
  reading: Reading,
  scope: Scope,
  choices: TrimChoices = {},
): Promise<TrimPlan> {
  const session = await nameInStubs(stored, reading.id, scope);
  return planTrim(reading, await trimmerOf(stored), { ...choices, session });
}

/**
 * Writes a trimmed copy where the agent finds it. The original is only read. `isAbandoned` says that a turn
 * which never ended is not running either, as after a crash.
 */
export async function trimSession(
  stored: StoredSession,
  scope: Scope,
  { isAbandoned = false, ...choices }: TrimChoices & { isAbandoned?: boolean | undefined } = {},
): Promise<TrimmedCopy> {
  const { records, reading } = await readWhole(stored, scope.env);
  const plan = await previewTrim(stored, reading, scope, choices);
  const obstacle = plan.obstacles.find((each) => each !== "midTurn" || !isAbandoned);
  if (obstacle) throw new TrimRefusal(obstacle, plan);

  const { snapshot } = reading;
  const folder = folderOfSession(stored.agent.id, snapshot.facts, scope.env);
  const cwd = folder !== null && existsSync(folder) ? folder : scope.cwd;
  const original = { id: reading.id, file: stored.file };
  const [sessionId, title, tokens] = [randomUUID(), titleOf(reading), plan.afterTokens];
  const copy = (await trimmerOf(stored)).copyOf({
    original: { ...original, records },
    edits: new Edits(snapshot, plan),
    id: sessionId,
    title: title.startsWith(TITLE_START) ? title : TITLE_START + title,
    tokens,
    now: new Date(),
    scope: { ...scope, cwd },
  });
  const last = marked(copy.records.at(-1) ?? {}, {
    version: 1,
    original,
    tokens,
    peakTokens: snapshot.peakTokens,
  });
  writeCopy({ ...copy, records: copy.records.with(-1, last) });
  const problems: string[] = [];
  try {
    copy.saveName?.();
  } catch (error) {
    problems.push(`The copy could not be named: ${(error as Error).message}`);
  }
  return { sessionId, file: copy.file, resume: copy.resume, cwd, plan, problems };
}
