import { buildReport, type SessionState } from "@brimful/core";
import type { ContextSource } from "@brimful/core/commands";
import { findingsOf } from "@brimful/core/findings";
import { type Environment, homeOf, TranscriptError, type TranscriptSource } from "@brimful/transcripts";

/** What `/context` needs of a session, with its findings in the report. Pass a report to use one that was counted another way. */
export function contextSourceOf(
  source: Pick<TranscriptSource, "blocksOf">,
  state: SessionState,
  env: Environment,
  report = buildReport(state),
): ContextSource {
  const transcript = { agent: state.agent, snapshot: state.snapshot, blocksOf: source.blocksOf.bind(source) };
  const home = homeOf(env);
  try {
    const findings = findingsOf({ ...transcript, home });
    return { report: { ...report, findings }, home, transcript };
  } catch (error) {
    // What was read of a file that has since been deleted is still shown.
    if (error instanceof TranscriptError) return { report, home, transcript };
    throw error;
  }
}
