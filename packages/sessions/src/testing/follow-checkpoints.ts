import type { Tokenizer } from "@brimful/core";
import { buildFooter } from "@brimful/core/footer";
import { type JsonObject, Transcript, type TranscriptCheckpoint } from "@brimful/transcripts";
import { agentOf } from "@brimful/transcripts/testing";
import { readingOf } from "../overview.ts";
import { NO_HOME } from "./report-of.ts";

type Saved = ReturnType<Transcript["checkpoint"]>;

/** All that a checkpoint promises. Only `total` may differ, and only by a little. */
function summaryOf(transcript: Transcript) {
  const reading = readingOf(transcript, NO_HOME);
  const { holdings, peakTokens, isCompacted, steps, requests, compactions, unknownRecords, facts } =
    reading.snapshot;
  const footer = buildFooter(reading);
  const last = steps.at(-1)?.response;
  return {
    total: holdings.total,
    exact: {
      ...{ peakTokens, isCompacted, requests, compactions, unknownRecords, facts },
      // A tail numbers its items from its own start.
      lastRequest: last && { ...last, hosted: last.hosted?.map(({ label }) => label) },
      limits: reading.limits,
      footer: { ...footer, context: { ...footer.context, usedTokens: 0 } },
    },
  };
}

/**
 * Brings a summary up to date at each cut as an index does: from the last checkpoint, else from the whole.
 * Yields both summaries wherever there was a checkpoint; `tail` is null where it needed the history.
 */
export function* followCheckpoints(
  records: readonly JsonObject[],
  cuts: readonly number[],
  tokenizer?: Tokenizer,
) {
  const agent = agentOf(records);
  function start(from?: TranscriptCheckpoint): Transcript {
    const transcript = new Transcript(agent, () => null, from);
    if (tokenizer) transcript.ledger.tokenizerPolicy.setTokenizer(tokenizer);
    return transcript;
  }
  const whole = start();
  let saved: Saved = null;
  for (const cut of cuts) {
    for (const record of records.slice(whole.records, cut)) whole.read(record);
    let next: Saved = null;
    if (saved) {
      const tail = start(JSON.parse(JSON.stringify(saved.state)));
      for (const record of records.slice(saved.record, cut)) tail.read(record);
      const summaries = { whole: summaryOf(whole), tail: tail.ledger.needsHistory ? null : summaryOf(tail) };
      yield {
        cut,
        agent: agent.label,
        bytes: Buffer.byteLength(JSON.stringify(saved.state.ledger)),
        ...summaries,
      };
      const own = tail.checkpoint();
      if (own) next = { record: saved.record + own.record, state: own.state };
    }
    saved = next ?? whole.checkpoint();
  }
}
