import { readSession } from "@brimful/agent";
import { buildReport, reportLines, shareable } from "@brimful/core";
import { homeOf } from "@brimful/transcripts";
import { printJson, printLines, terminal, warnOfSettings } from "./output.ts";

export async function runContext(options: { session?: string; json?: boolean }): Promise<void> {
  warnOfSettings();
  const { state } = await readSession({ session: options.session });
  const report = buildReport(state);
  if (options.json) printJson(shareable(report, homeOf(process.env)));
  else printLines(reportLines(report, terminal()));
}
