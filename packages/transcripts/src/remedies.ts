/** No agent can take one item out, so what is held stays until a compaction. */
export const compactWithNote = (what: string) => `Run /compact with a note of what matters, to drop ${what}.`;

export const KEEP_CONTEXT_SMALL =
  "A smaller context makes each break cheaper: run /compact, above all before a pause or a change of model.";
