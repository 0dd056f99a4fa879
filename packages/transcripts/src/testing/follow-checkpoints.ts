import { type Checkpoint, Ledger, type Tokenizer } from "@brimful/core";
import { buildFooter } from "@brimful/core/footer";
import type { JsonObject } from "../json.ts";
import { Transcript } from "../transcript.ts";
import { NO_HOME } from "./report-of.ts";

/** All that a checkpoint promises. Only `total` may differ, and only by a little. */
function summaryOf(transcript: Transcript) {
  const state = transcript.state("session", NO_HOME);
  const { holdings, peakTokens, isCompacted, steps, requests, compactions, unknownRecords } = state.snapshot;
  const footer = buildFooter(state, { isWhole: true });
  return {
    total: holdings.total,
    exact: {
      ...{ peakTokens, isCompacted, requests, compactions, unknownRecords },
      facts: transcript.ledger.snapshot().facts,
      lastRequest: steps.at(-1)?.response,
      limits: state.limits,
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
  const counting = (ledger: Ledger) => {
    if (tokenizer) ledger.tokenizerPolicy.setTokenizer(tokenizer);
    return ledger;
  };
  const whole = new Transcript(counting(new Ledger()));
  let saved: Checkpoint | null = null;
  for (const cut of cuts) {
    for (const record of records.slice(whole.records, cut)) whole.read(record);
    let next: Checkpoint | null = null;
    if (saved) {
      const json = JSON.stringify(saved.state);
      const tail = new Transcript(counting(Ledger.from(JSON.parse(json))), whole.format);
      for (const record of records.slice(saved.record, cut)) tail.read(record);
      const summaries = { whole: summaryOf(whole), tail: tail.ledger.needsHistory ? null : summaryOf(tail) };
      yield { cut, agent: whole.format?.label, bytes: Buffer.byteLength(json), ...summaries };
      const own = tail.ledger.checkpoint();
      if (own) next = { record: saved.record + own.record, state: own.state };
    }
    saved = next ?? whole.ledger.checkpoint();
  }
}
