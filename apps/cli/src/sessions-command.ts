import { abbreviateHome, counted, fullnessOf, type Overview, publishedLimits } from "@brimful/core";
import { arrangeBoard, type BoardEntry, type BoardSession, boardLines } from "@brimful/core/board";
import {
  fallbackIdOf,
  folderOfSession,
  type ListedSession,
  listKnown,
  storedOverview,
  titleOf,
  withDigests,
} from "@brimful/sessions";
import { ANY_AGENT, homeOf } from "@brimful/transcripts";
import { printJson, printLines, terminal, warnOf, warnOfFolders, warnOfSettings } from "./output.ts";

/** On a terminal, more earlier sessions than this would push the active ones off the screen. */
const MOST_EARLIER = 15;

interface Row extends BoardSession {
  listed: ListedSession;
  cwd: string | null;
  overview: Overview | null;
}

function rowOf(listed: ListedSession): Row {
  const { stored, identity, digest } = listed;
  const overview = digest && storedOverview(stored, digest, process.env);
  const cwd = folderOfSession(stored.agent.id, identity, process.env);
  return {
    listed,
    cwd,
    overview,
    id: identity.id ?? fallbackIdOf(stored),
    parentId: identity.parentId,
    updatedAt: stored.updatedAt,
    agentLabel: stored.agent.label,
    folder: abbreviateHome(cwd ?? "", homeOf(process.env)),
    title: overview ? titleOf(overview) : "",
    fullness: overview && fullnessOf(overview.digest.usedTokens, overview.limits),
  };
}

const warn = (problem: string) => warnOf([problem]);

const rowsIn = (entries: readonly BoardEntry<Row>[]) =>
  entries.flatMap((entry) => [entry, ...entry.subagents]).map(({ session }) => session);

/** Only the sessions that will be shown are read. Reading one can move it, so the board is arranged again. */
async function arrange(listed: ListedSession[], mostEarlier: number, now: number) {
  const board = arrangeBoard(listed.map(rowOf), (row) => row, now);
  const shown = board.slice(0, board.filter(({ isActive }) => isActive).length + mostEarlier);
  const unread = rowsIn(shown).flatMap(({ listed }) => (listed.digest ? [] : listed));
  if (unread.length === 0) return { shown, hidden: board.length - shown.length };
  return arrange(await withDigests(listed, new Set(unread), process.env, warn), mostEarlier, now);
}

function jsonOf({ session, isActive }: BoardEntry<Row>) {
  const { id, title, cwd, listed, overview } = session;
  const limits = overview && publishedLimits(overview.limits);
  const { stored, identity, digest } = listed;
  return {
    id,
    agent: stored.agent.id,
    cwd,
    file: stored.file,
    title,
    updatedAt: new Date(stored.updatedAt).toISOString(),
    reportedInputTokens: digest?.reportedInputTokens,
    usedTokens: overview?.digest.usedTokens ?? 0,
    window: overview?.limits.window,
    compactsAtTokens: limits?.compactsAtTokens ?? null,
    reserveTokens: limits?.reserveTokens ?? null,
    isSubagent: identity.isSubagent,
    parentId: identity.parentId,
    isActive,
  };
}

export async function runSessions({ json = false }): Promise<void> {
  warnOfSettings();
  warnOfFolders();
  const now = Date.now();
  const most = process.stdout.isTTY && !json ? MOST_EARLIER : Number.POSITIVE_INFINITY;
  const { shown, hidden } = await arrange(
    listKnown({ env: process.env, cwd: process.cwd() }, warn),
    most,
    now,
  );
  warnOf(rowsIn(shown).flatMap(({ overview }) => overview?.settingsProblems ?? []));
  if (json)
    return printJson(shown.map((entry) => ({ ...jsonOf(entry), subagents: entry.subagents.map(jsonOf) })));
  if (shown.length === 0) return printLines([`No ${ANY_AGENT} sessions were found.`]);
  const more = `${counted(hidden, "older session")} not shown. Piped output and --json have them all.`;
  printLines([...boardLines(shown, now, terminal()), ...(hidden > 0 ? ["", more] : [])]);
}
