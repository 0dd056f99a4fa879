import * as z from "zod/mini";
import type { DrivenState } from "./driven.ts";
import type { ContextReport } from "./report.ts";
import type { Alert, Body, Entry, SessionStatus, SessionSummary } from "./session.ts";

/** The most entries that one request may ask for. */
export const ENTRY_PAGE_LIMIT = 200;

const sessionId = z.string();
const index = z.int().check(z.gte(0));

/**
 * Brimful's own requests, from the page to the agent process. A session is opened with ACP's
 * `session/load` and let go with `session/close`.
 */
export const requestSchemas = {
  "_brimful/sessions": z.object({}),
  "_brimful/entries": z.object({ sessionId, from: index, count: index.check(z.lte(ENTRY_PAGE_LIMIT)) }),
  "_brimful/body": z.object({ sessionId, item: index }),
  "_brimful/report": z.object({ sessionId }),
  "_brimful/set_window": z.object({ sessionId, tokens: z.nullable(z.int().check(z.gte(1000))) }),
};

export type RequestMethod = keyof typeof requestSchemas;
export type RequestParams<Method extends RequestMethod> = z.infer<(typeof requestSchemas)[Method]>;

export interface RequestResults {
  /** The newest sessions. The rest, and every later change, arrive as `_brimful/sessions_changed`. */
  "_brimful/sessions": {
    sessions: SessionSummary[];
    initialSessionId: string | null;
    /** The names of all the agents whose sessions are listed, for a sentence: "A, B or C". */
    anyAgent: string;
  };
  "_brimful/entries": { revision: number; entries: Entry[] };
  "_brimful/body": Body;
  /** Null while the file is still loading. */
  "_brimful/report": { report: ContextReport | null };
  /** Stores the window for this session's agent and model; null forgets it. A usage pair follows. */
  "_brimful/set_window": Record<string, never>;
}

/** Brimful's own notifications, from the agent process to the page. */
export interface Notifications {
  "_brimful/sessions_changed": { changed: SessionSummary[]; removed: string[] };
  "_brimful/alert": Alert;
  "_brimful/status": SessionStatus;
  "_brimful/driven": DrivenState;
  /** A message has grown. This spares the page from fetching every entry on screen for each few words. */
  "_brimful/streamed": { sessionId: string; entry: Entry };
  "_brimful/released": Pick<DrivenState, "sessionId" | "watchedId">;
}
