import { statSync } from "node:fs";
import { type RecentUses, type UseKey, usesOf } from "@brimful/core/findings";
import type { ContextReport } from "@brimful/protocol";
import {
  asSession,
  type Environment,
  type FoundFile,
  findFiles,
  peekHead,
  TranscriptError,
  TranscriptFile,
} from "@brimful/transcripts";

/** How many of the newest files are looked into, how many sessions are read, and how much in all. */
const MOST = { files: 300, sessions: 10, bytes: 48 * 2 ** 20 };

/** A session that ended at its first answer says nothing of what the project needs. */
const LEAST_REQUESTS = 2;

interface Known {
  updatedAt: number;
  head: { agent: string | undefined; id: string | null; cwd: string | null; isSubagent: boolean } | undefined;
  /** Undefined until the whole file has been read, and null where it does not count. */
  uses?: ReadonlySet<UseKey> | null;
}

/** By path. It holds only the files that were looked at last. */
let known = new Map<string, Known>();

function lookInto({ path, updatedAt }: FoundFile): Known {
  const earlier = known.get(path);
  if (earlier?.updatedAt === updatedAt) return earlier;
  const head = asSession(path, peekHead);
  return { updatedAt, head: head ? { ...head.ledger.facts, agent: head.format?.id } : undefined };
}

async function readUses(path: string): Promise<ReadonlySet<UseKey> | null> {
  const file = new TranscriptFile(path);
  try {
    await file.update();
    const snapshot = file.transcript.ledger.snapshot();
    const agent = file.transcript.format;
    if (!agent || snapshot.steps.length < LEAST_REQUESTS) return null;
    return usesOf({ agent, snapshot, blocksOf: (items) => file.blocksOf(items) });
  } catch (error) {
    if (error instanceof TranscriptError) return null;
    throw error;
  }
}

/** What the newest other sessions of the same agent in the same folder used. */
export async function recentUses(session: ContextReport["session"], env: Environment): Promise<RecentUses> {
  const found: ReadonlySet<UseKey>[] = [];
  const seen = new Map<string, Known>();
  let bytesLeft = MOST.bytes;
  for (const file of session.cwd === null ? [] : findFiles(env).slice(0, MOST.files)) {
    const entry = lookInto(file);
    seen.set(file.path, entry);
    // Other sessions are followed by the same process.
    await new Promise(setImmediate);
    const { head } = entry;
    if (
      head?.agent !== session.agent ||
      head.cwd !== session.cwd ||
      head.isSubagent ||
      head.id === session.id
    )
      continue;
    const size = statSync(file.path, { throwIfNoEntry: false })?.size ?? 0;
    if (size > bytesLeft) continue;
    bytesLeft -= size;
    if (entry.uses === undefined) entry.uses = await readUses(file.path);
    if (entry.uses && found.push(entry.uses) === MOST.sessions) break;
  }
  known = seen;
  return found;
}
