import { compactionProgress, type Fullness } from "../report/fullness.ts";

/** What the board needs to know of a session. */
export interface BoardFacts {
  /** The agent's own id, which a subagent names its parent by. */
  id: string;
  parentId: string | null;
  /** Milliseconds since the epoch. */
  updatedAt: number;
  /** Null until the session has been read. */
  fullness: Fullness | null;
}

export interface BoardEntry<Session> {
  session: Session;
  /** A session that waits for an active subagent is active too. */
  isActive: boolean;
  /** 1 when compaction is due. Null where the window is unknown. */
  progress: number | null;
  /** Everything that descends from it, at one level. */
  subagents: BoardEntry<Session>[];
}

/** A session is active for this long after its transcript last grew. */
export const ACTIVE_MS = 10 * 60_000;

type Ranked<Session> = { facts: BoardFacts; entry: BoardEntry<Session> };

function boardOrder<Session>(a: Ranked<Session>, b: Ranked<Session>): number {
  const rank = ({ entry }: Ranked<Session>) => (entry.isActive ? (entry.progress ?? -1) : -2);
  return rank(b) - rank(a) || b.facts.updatedAt - a.facts.updatedAt;
}

/**
 * Active sessions first, nearest to compaction first, and then the others, newest first. A subagent goes
 * under the session that it descends from. One whose parent is gone stands alone.
 */
export function arrangeBoard<Session>(
  sessions: readonly Session[],
  factsOf: (session: Session) => BoardFacts,
  now: number,
): BoardEntry<Session>[] {
  const all = sessions.map((session): Ranked<Session> => {
    const facts = factsOf(session);
    const { fullness, updatedAt } = facts;
    const progress = fullness?.size ? compactionProgress(fullness) : null;
    return { facts, entry: { session, isActive: now - updatedAt < ACTIVE_MS, progress, subagents: [] } };
  });
  // Where two files hold one id, the newer is the parent.
  const byId = new Map<string | null, Ranked<Session>>(
    all.toSorted((a, b) => a.facts.updatedAt - b.facts.updatedAt).map((each) => [each.facts.id, each]),
  );
  const roots = all.sort(boardOrder).filter((each) => {
    const line = new Set([each]);
    for (const { facts } of line) line.add(byId.get(facts.parentId) ?? each);
    const root = [...line].at(-1) as Ranked<Session>;
    const isCycle = byId.has(root.facts.parentId);
    if (root === each || isCycle) return true;
    root.entry.subagents.push(each.entry);
    root.entry.isActive ||= each.entry.isActive;
    return false;
  });
  return roots.sort(boardOrder).map(({ entry }) => entry);
}
