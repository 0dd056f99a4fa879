import type { FooterParams } from "@brimful/core/answers";
import { EMPTY_FOOTER, type Footer } from "@brimful/core/footer";
import { FOOTER_METHOD, type SessionStatus } from "@brimful/protocol";
import * as z from "zod/mini";
import { create } from "zustand";
import { describeFailure, useConnection } from "../connection/connection-store.ts";
import { useNavigation } from "../navigation/navigation-store.ts";
import { newestTopLevel } from "../session-list/list-rows.ts";
import { useSessionList } from "../session-list/session-list-store.ts";
import { aggregateEvent, appendEvent, type SessionEvent } from "../usage/session-events.ts";

export interface OpenSession {
  status: Omit<SessionStatus, "sessionId" | "revision">;
  /** Grows with every status. The wire's revision cannot serve, as it starts again with the process. */
  version: number;
  events: readonly SessionEvent[];
  footer: Footer;
}

interface OpenSessions {
  selectedId: string | null;
  sessions: ReadonlyMap<string, OpenSession>;
}

const SELECTION_KEY = "brimful.session";

const UNREAD: OpenSession = {
  status: {
    phase: { name: "loading", progress: 0 },
    entryCount: 0,
    damagedLines: 0,
  },
  version: 0,
  events: [],
  footer: EMPTY_FOOTER,
};

const addressedSchema = z.object({ sessionId: z.string() });

export const useOpenSessions = create<OpenSessions>(() => ({ selectedId: null, sessions: new Map() }));

export function useOpenSession<Value>(sessionId: string, pick: (session: OpenSession) => Value): Value {
  return useOpenSessions((state) => pick(state.sessions.get(sessionId) ?? UNREAD));
}

function change(sessionId: string, patch: (session: OpenSession) => Partial<OpenSession>): void {
  const { sessions } = useOpenSessions.getState();
  const session = sessions.get(sessionId);
  if (!session) return;
  useOpenSessions.setState({ sessions: new Map(sessions).set(sessionId, { ...session, ...patch(session) }) });
}

export function receiveStatus(status: SessionStatus): void {
  change(status.sessionId, (session) => ({ status, version: session.version + 1 }));
}

export function receiveEvent(event: SessionEvent): void {
  const sessionId = addressedSchema.safeParse(event.params).data?.sessionId;
  if (sessionId === undefined) return;
  if (event.method === FOOTER_METHOD)
    change(sessionId, () => ({ footer: (event.params as FooterParams).footer }));
  else change(sessionId, ({ events }) => ({ events: appendEvent(events, event) }));
}

function load(sessionId: string, fallbackId: string | null): void {
  const { agent } = useConnection.getState();
  agent?.request("session/load", { sessionId, cwd: "/", mcpServers: [] }).catch((error: unknown) => {
    const isStillWanted = useOpenSessions.getState().selectedId === sessionId;
    if (!isStillWanted || useConnection.getState().agent !== agent) return;
    if (fallbackId !== null && fallbackId !== sessionId) return selectSession(fallbackId);
    const phase = { name: "failed", message: describeFailure(error) } as const;
    change(sessionId, ({ status }) => ({ status: { ...status, phase } }));
  });
}

/** Shows a session, or `fallbackId` if the agent process no longer knows it. */
export function selectSession(sessionId: string, fallbackId: string | null = null): void {
  const previousId = useOpenSessions.getState().selectedId;
  if (previousId === sessionId) return;
  if (previousId !== null) {
    // A close that fails has nothing left to let go of.
    const { agent } = useConnection.getState();
    agent?.request("session/close", { sessionId: previousId }).catch(() => {});
  }
  // The list already knows the total, so the meter need not wait for the file.
  const usage = useSessionList.getState().summaries.get(sessionId)?.usage;
  const session = { ...UNREAD, events: usage ? [aggregateEvent(usage)] : [] };
  useOpenSessions.setState({ selectedId: sessionId, sessions: new Map([[sessionId, session]]) });
  useNavigation.setState({ reveal: null });
  sessionStorage.setItem(SELECTION_KEY, sessionId);
  load(sessionId, fallbackId);
}

export function selectIfNone(): void {
  if (useOpenSessions.getState().selectedId !== null) return;
  const newest = newestTopLevel(useSessionList.getState().summaries.values());
  if (newest) selectSession(newest.sessionId);
}

/** On a new connection: the session on screen, else the one from before a reload, else the suggested one. */
export function resumeSelection(initialSessionId: string | null): void {
  const { selectedId } = useOpenSessions.getState();
  const wantedId = sessionStorage.getItem(SELECTION_KEY) ?? initialSessionId;
  if (selectedId !== null) load(selectedId, null);
  else if (wantedId !== null) selectSession(wantedId, initialSessionId);
  else selectIfNone();
}

export function forgetSelection(): void {
  sessionStorage.removeItem(SELECTION_KEY);
}
