// What is shared is built field by field, from a table that gives each field a rule. A field without
// one is left out. Text passes only where Brimful wrote it, or where it is a name and looks like one.
import type { ContextReport } from "@brimful/protocol";
import { ANALYSES, type AnalysisData } from "./analyses.ts";
import { REPORT } from "./report.ts";
import { fields } from "./rules.ts";

type Shared = ContextReport | AnalysisData;

/**
 * The part of a report or of an analysis that is known to be safe to share. `home` is the user's home
 * directory. An analysis does not state the session's folder, so give that as `cwd`.
 */
export function shareable<Data extends object>(
  data: Data,
  home = "",
  cwd = (data as Partial<ContextReport>).session?.cwd ?? null,
): Data {
  return fields<Shared>({ ...ANALYSES, ...REPORT })(data as Shared, { home, cwd }) as Data;
}
