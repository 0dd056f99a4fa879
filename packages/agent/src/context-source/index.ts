import { buildReport, type SessionState } from "@brimful/core";
import type { ContextSource } from "@brimful/core/commands";
import { type Environment, homeOf, type TranscriptSource } from "@brimful/transcripts";

/** What `/context` needs of a session. Pass a report to use one that was counted another way. */
export function contextSourceOf(
  source: Pick<TranscriptSource, "blocksOf">,
  state: SessionState,
  env: Environment,
  report = buildReport(state),
): ContextSource {
  const transcript = { snapshot: state.snapshot, blocksOf: source.blocksOf.bind(source) };
  return { report, home: homeOf(env), transcript };
}
