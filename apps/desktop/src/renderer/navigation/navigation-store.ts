import { create } from "zustand";

export const TAB_LABELS = { conversation: "Conversation", context: "Context" };
export type Tab = keyof typeof TAB_LABELS;

/** A wish to see one entry of the conversation. Each is a new object, so that it can be repeated. */
export interface Reveal {
  index: number;
}

interface Navigation {
  tab: Tab;
  /** What the Context tab shows: the words that follow `/context`. */
  command: string;
  reveal: Reveal | null;
}

export const useNavigation = create<Navigation>(() => ({ tab: "conversation", command: "", reveal: null }));

export function showTab(tab: Tab): void {
  useNavigation.setState({ tab, reveal: null });
}

export function showContext(command: string): void {
  useNavigation.setState({ tab: "context", command, reveal: null });
}

export function showEntry(index: number): void {
  useNavigation.setState({ tab: "conversation", reveal: { index } });
}
