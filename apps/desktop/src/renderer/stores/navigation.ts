import { parseContextCommand } from "@brimful/core/commands";
import { COMPACT_PATH } from "@brimful/protocol";
import { create } from "zustand";

export const TAB_LABELS = { conversation: "Conversation", context: "Context", timeline: "Timeline" };
export type Tab = keyof typeof TAB_LABELS;

/** A wish to see one entry of the conversation. Each is a new object, so that it can be repeated. */
export interface Reveal {
  index: number;
}

interface Navigation {
  /** The compact view has a window to itself, and never becomes another screen. */
  screen: "session" | "board" | "compact";
  tab: Tab;
  /** What the Context tab shows: the words that follow `/context`, and the search within them. */
  command: string;
  query: string;
  reveal: Reveal | null;
  /** The request that is selected on the timeline. */
  request: number | null;
}

/** What belongs to one session, and does not carry over to the next. */
const NOTHING_CHOSEN = { query: "", reveal: null, request: null };

export const useNavigation = create<Navigation>(() => ({
  screen: location.pathname + location.search === COMPACT_PATH ? "compact" : "session",
  tab: "conversation",
  command: "",
  ...NOTHING_CHOSEN,
}));

/** The first word of what follows `/context`. */
export const subcommandOf = (command: string) => parseContextCommand(command).words.split(" ")[0] ?? "";

/** The tab and its part stay. Raw text may hold secrets, so it has to be asked for again. */
export function enterSession(): void {
  useNavigation.setState(({ command }) => ({
    screen: "session",
    command: subcommandOf(command),
    ...NOTHING_CHOSEN,
  }));
}

export function showTab(tab: Tab): void {
  useNavigation.setState({ tab, reveal: null });
}

export function showContext(command: string, query = ""): void {
  if (subcommandOf(command) === "timeline") showTab("timeline");
  else useNavigation.setState({ tab: "context", command, query, reveal: null });
}

export function showEntry(index: number): void {
  useNavigation.setState({ tab: "conversation", reveal: { index } });
}

export function showRequest(request: number | null): void {
  useNavigation.setState({ tab: "timeline", request, reveal: null });
}
