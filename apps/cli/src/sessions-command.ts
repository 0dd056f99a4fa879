import { type ListedSession, listSession, titleOf } from "@brimful/agent";
import {
  AGENT_LABELS,
  abbreviateHome,
  formatShare,
  labelOf,
  reportedInputTokens,
  tableLines,
} from "@brimful/core";
import { findFiles, homeOf } from "@brimful/transcripts";
import { printJson, printLines, terminal, warnOfSettings } from "./output.ts";

function describe({ path, updatedAt, state }: ListedSession) {
  const { id, agent, snapshot, limits } = state;
  return {
    id,
    agent,
    cwd: snapshot.facts.cwd,
    file: path,
    title: titleOf(state),
    updatedAt: new Date(updatedAt).toISOString(),
    reportedInputTokens: reportedInputTokens(snapshot),
    usedTokens: snapshot.holdings.total,
    window: limits.window,
    isSubagent: snapshot.facts.isSubagent,
    parentId: snapshot.facts.parentId,
  };
}

type Described = ReturnType<typeof describe>;
type Nested = Described & { subagents: Described[] };

/** A subagent goes under the session that it descends from. One whose parent is gone stands alone. */
function nest(sessions: readonly Described[]): Nested[] {
  const byId = new Map(sessions.toReversed().map((session) => [session.id, session]));
  const rootOf = (session: Described) => {
    const line = new Set([session]);
    for (const each of line) line.add(byId.get(each.parentId ?? "") ?? each);
    const root = [...line].at(-1) as Described;
    return byId.has(root.parentId ?? "") ? session : root;
  };
  const roots = new Map<Described, Nested>();
  for (const session of sessions)
    if (rootOf(session) === session) roots.set(session, { ...session, subagents: [] });
  for (const session of sessions)
    if (!roots.has(session)) roots.get(rootOf(session))?.subagents.push(session);
  return [...roots.values()];
}

function ago(time: string): string {
  const minutes = Math.max(0, Math.floor((Date.now() - Date.parse(time)) / 60_000));
  if (minutes < 60) return minutes === 0 ? "now" : `${minutes} min ago`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h ago` : `${Math.floor(minutes / 1440)} d ago`;
}

function cellsOf(session: Described, indent: string): string[] {
  const { id, agent, cwd, title, updatedAt, usedTokens, window } = session;
  const full = window.tokens === null ? "?" : formatShare(usedTokens, window.tokens);
  const folder = labelOf(abbreviateHome(cwd ?? "", homeOf(process.env)));
  // Codex's and Pi's ids start with the time, so the first eight characters do not tell them apart.
  return [labelOf(id).slice(0, 13), full, AGENT_LABELS[agent], ago(updatedAt), indent + title, folder];
}

export function runSessions(options: { json?: boolean }): void {
  const settings = warnOfSettings();
  const described = findFiles(process.env).flatMap((file) => {
    const session = listSession(file, process.env, settings);
    return session ? [describe(session)] : [];
  });
  const sessions = nest(described);
  if (options.json) {
    printJson(sessions);
    return;
  }
  const rows = sessions.flatMap((session) => [
    cellsOf(session, ""),
    ...session.subagents.map((subagent) => cellsOf(subagent, "└ ")),
  ]);
  const header = ["ID", "FULL", "AGENT", "UPDATED", "TITLE", "FOLDER"];
  const columns = [{}, { isRight: true }, {}, {}, { shrinks: true }, { shrinks: true }];
  const empty = ["No Claude Code, Codex or Pi sessions were found."];
  printLines(rows.length === 0 ? empty : tableLines([header, ...rows], columns, terminal().width));
}
