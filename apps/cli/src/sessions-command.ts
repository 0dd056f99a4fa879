import { type ListedSession, listSession, titleOf } from "@brimful/agent";
import { abbreviateHome, reportedInputTokens } from "@brimful/core";
import { arrangeBoard, type BoardEntry } from "@brimful/core/board";
import { ANY_AGENT, findFiles, homeOf } from "@brimful/transcripts";
import { printJson, printLines, warnOf, warnOfFolders, warnOfSettings } from "./output.ts";
import { printBoard } from "./print-board.ts";

/** Only plain fields are kept, as thousands of ledgers would not fit in memory. */
function describe({ path, updatedAt, state }: ListedSession) {
  const { id, agent, snapshot, limits, settingsProblems = [] } = state;
  const { cwd, isSubagent, parentId } = snapshot.facts;
  const fields = {
    id,
    agent: agent.id,
    cwd,
    file: path,
    title: titleOf(state),
    updatedAt: new Date(updatedAt).toISOString(),
    reportedInputTokens: reportedInputTokens(snapshot),
    usedTokens: snapshot.holdings.total,
    window: limits.window,
    reserveTokens: limits.reserveTokens,
    isSubagent,
    parentId,
  };
  const folder = abbreviateHome(cwd ?? "", homeOf(process.env));
  return {
    ...fields,
    agentLabel: agent.label,
    updatedAt,
    folder,
    windowTokens: limits.window.tokens,
    settingsProblems,
    fields,
  };
}

function fieldsOf({ session, isActive }: BoardEntry<ReturnType<typeof describe>>) {
  return { ...session.fields, isActive };
}

export function runSessions(options: { json?: boolean }): void {
  const settings = warnOfSettings();
  warnOfFolders();
  const sessions = findFiles(process.env).flatMap((file) => {
    const listed = listSession(file, process.env, settings);
    return listed ? describe(listed) : [];
  });
  warnOf(sessions.flatMap((session) => session.settingsProblems));
  const now = Date.now();
  const board = arrangeBoard(sessions, (session) => session, now);
  if (options.json)
    printJson(board.map((entry) => ({ ...fieldsOf(entry), subagents: entry.subagents.map(fieldsOf) })));
  else if (board.length === 0) printLines([`No ${ANY_AGENT} sessions were found.`]);
  else printBoard(board, now);
}
