import type { SessionSummary } from "@brimful/protocol";

export const FOLDERS_SHOWN = 5;

/** The folders of the newest sessions, each once. A path that the list has cut short is of no use. */
export function recentFolders(summaries: Iterable<SessionSummary>): string[] {
  const own = [...summaries].filter(({ isSample, isSubagent }) => !isSample && !isSubagent);
  const folders = own.sort((a, b) => b.updatedAt - a.updatedAt).flatMap(({ cwd }) => cwd || []);
  return [...new Set(folders)].filter((folder) => !folder.endsWith("…"));
}
