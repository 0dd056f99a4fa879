import { type ListedSession, listSession, titleOf } from "@brimful/agent";
import { abbreviateHome, reportedInputTokens } from "@brimful/core";
import { arrangeBoard, type BoardEntry, type BoardSession } from "@brimful/core/board";
import { findFiles, homeOf } from "@brimful/transcripts";
import { printJson, printLines, warnOfSettings } from "./output.ts";

type Session = BoardSession & ListedSession;

function describe(listed: ListedSession): Session {
  const { id, agent, snapshot, limits } = listed.state;
  return {
    ...listed,
    id,
    agent,
    parentId: snapshot.facts.parentId,
    title: titleOf(listed.state),
    folder: abbreviateHome(snapshot.facts.cwd ?? "", homeOf(process.env)),
    usedTokens: snapshot.holdings.total,
    windowTokens: limits.window.tokens,
    reserveTokens: limits.reserveTokens,
  };
}

function fieldsOf({ session, isActive }: BoardEntry<Session>) {
  const { id, agent, path, title, updatedAt, usedTokens, reserveTokens, parentId, state } = session;
  return {
    id,
    agent,
    cwd: state.snapshot.facts.cwd,
    file: path,
    title,
    updatedAt: new Date(updatedAt).toISOString(),
    reportedInputTokens: reportedInputTokens(state.snapshot),
    usedTokens,
    window: state.limits.window,
    reserveTokens,
    isActive,
    isSubagent: state.snapshot.facts.isSubagent,
    parentId,
  };
}

export async function runSessions(options: { json?: boolean }): Promise<void> {
  const settings = warnOfSettings();
  const sessions = findFiles(process.env).flatMap((file) => {
    const listed = listSession(file, process.env, settings);
    return listed ? describe(listed) : [];
  });
  const now = Date.now();
  const board = arrangeBoard(sessions, (session) => session, now);
  if (options.json)
    printJson(board.map((entry) => ({ ...fieldsOf(entry), subagents: entry.subagents.map(fieldsOf) })));
  else if (board.length === 0) printLines(["No Claude Code, Codex or Pi sessions were found."]);
  // Laying text out loads a library that JSON has no use for.
  else (await import("./print-board.ts")).printBoard(board, now);
}
