import { create } from "zustand";

/** By session, so that a draft outlives a look at another. */
const useDrafts = create<ReadonlyMap<string, string>>(() => new Map());

export function useDraft(sessionId: string): string {
  return useDrafts((drafts) => drafts.get(sessionId) ?? "");
}

export function setDraft(sessionId: string, text: string): void {
  useDrafts.setState((drafts) => new Map(drafts).set(sessionId, text), true);
}

/** Puts back a message that could not be sent, unless another has been started. */
export function restoreDraft(sessionId: string, text: string): void {
  if (!useDrafts.getState().get(sessionId)) setDraft(sessionId, text);
}
