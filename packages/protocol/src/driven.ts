import * as z from "zod/mini";
import type { Body } from "./session.ts";

const sessionId = z.string();

/** The requests that drive an agent. The page names a configured agent, and never a command line. */
export const drivenRequestSchemas = {
  "_brimful/agents": z.object({}),
  /** Goes on from a typed path, which is read against the session's folder if one is named. */
  "_brimful/complete_folder": z.object({ sessionId: z.optional(sessionId), typed: z.string() }),
  "_brimful/start": z.object({ agentId: z.string(), folder: z.string() }),
  "_brimful/continue": z.object({ sessionId, isConfirmed: z.boolean() }),
  /** Answered at once. The turn belongs to the agent process, and goes on without the page. */
  "_brimful/prompt": z.object({ sessionId, text: z.string().check(z.minLength(1)) }),
  "_brimful/take_unsent": z.object({ sessionId }),
  /** A second one stops an agent that has not obeyed the first. */
  "_brimful/cancel": z.object({ sessionId }),
  "_brimful/permit": z.object({ sessionId, requestId: z.string(), optionId: z.string() }),
  "_brimful/choose": z.object({ sessionId, choiceId: z.string(), value: z.string() }),
  "_brimful/restart": z.object({ sessionId }),
  /** Stops the agent. A transcript that it wrote is watched from then on. */
  "_brimful/release": z.object({ sessionId }),
  /** Answered when the move has ended. The page makes up `moveId`, to ask again after a reload. */
  "_brimful/cd": z.object({ sessionId, moveId: z.string(), argument: z.string(), isConfirmed: z.boolean() }),
  "_brimful/cd_outcome": z.object({ moveId: z.string() }),
  "_brimful/live_body": z.object({ sessionId, row: z.int() }),
};

export type DrivenMethod = keyof typeof drivenRequestSchemas;
export type DrivenParams<Method extends DrivenMethod> = z.infer<(typeof drivenRequestSchemas)[Method]>;

type Done = Record<string, never>;

export interface DrivenResults {
  "_brimful/agents": { agents: AgentOffer[]; folder: string; settingsFile: string };
  "_brimful/complete_folder": { completions: { value: string; description: string }[] };
  "_brimful/start": { sessionId: string };
  /** False where another program may still be writing the transcript, and the user has not confirmed. */
  "_brimful/continue": { isContinued: boolean };
  "_brimful/prompt": Done;
  /** A prompt that the agent never accepted. It is handed out once. */
  "_brimful/take_unsent": { text: string | null };
  "_brimful/cancel": Done;
  "_brimful/permit": Done;
  "_brimful/choose": Done;
  "_brimful/restart": Done;
  "_brimful/release": Done;
  "_brimful/cd": MoveOutcome;
  "_brimful/cd_outcome": MoveOutcome;
  "_brimful/live_body": LiveBody;
}

export type MoveOutcome =
  /** `leftId` is what the session that was left is listed as from now on. Null where it leaves the list. */
  | { kind: "moved"; text: string; sessionId: string; leftId: string | null }
  | { kind: "stayed"; text: string; level: "info" | "error" }
  /** The folder's newest session may be running elsewhere, and the user has not confirmed. */
  | { kind: "question"; folder: string }
  /** A later move took its place, or its session has gone. */
  | { kind: "dropped" };

export interface AgentOffer {
  id: string;
  name: string;
  /** Why it cannot be started, as far as that shows without starting it. */
  problem: AgentProblem | null;
}

export interface AgentProblem {
  kind: "missing" | "node" | "sign-in" | "failed" | "crashed";
  title: string;
  advice: string;
  /** For the user to run in a terminal, in order. Brimful never runs them. */
  commands: string[];
  /** The end of what the agent wrote there. */
  stderr: string;
}

export interface FileDiff {
  /** A `write` is known to `create` or to `overwrite` only where the file was looked at beforehand. */
  action: "edit" | "write" | "create" | "overwrite" | "move" | "delete" | "unstated";
  path: string;
  /** Where a move starts. */
  from?: string | undefined;
  /** Where the path leads, if it goes through a link. */
  realPath?: string | undefined;
  /** What the lines do not show. */
  warning?: string | undefined;
  added: number;
  removed: number;
  /** Each starts with `+`, `-` or a space. `@` alone stands for lines that were skipped. */
  lines: string[];
  /** How many more there are. */
  omitted: number;
}

/** What the agent has streamed of a tool call or a message. */
export interface LiveBody {
  input: Body | null;
  output: Body | null;
  diffs: FileDiff[];
}

export interface PermissionRequest {
  id: string;
  title: string;
  body: LiveBody;
  /** A plan that is put up for approval, in Markdown. */
  plan: Body | null;
  /** Files that the agent names, and that the rest does not. */
  paths: string[];
  options: { id: string; name: string; kind: `${"allow" | "reject"}_${"once" | "always"}` }[];
}

/** A setting of the agent's, such as its mode or its model. */
export interface Choice {
  id: string;
  name: string;
  category: string | null;
  value: string;
  options: { value: string; name: string; description: string }[];
}

export interface PlanStep {
  text: string;
  status: "pending" | "in_progress" | "completed";
}

export type Activity = "starting" | "idle" | "working" | "compacting" | "cancelling" | "stopped";

/** Sent on loading a driven session, and whenever any of it changes. */
export interface DrivenState {
  sessionId: string;
  agentName: string;
  activity: Activity;
  /** Why it has stopped. */
  problem: AgentProblem | null;
  /** The oldest request that waits for the user, and how many wait in all. */
  permission: PermissionRequest | null;
  permissionCount: number;
  plan: PlanStep[];
  choices: Choice[];
  commands: { name: string; description: string }[];
  hasUnsentPrompt: boolean;
  /** False until the context has a total, which takes a first answer. */
  hasFigures: boolean;
  /** The watched session that it becomes when it is released. Null while no transcript is known. */
  watchedId: string | null;
}

export const isInTurn = (activity: Activity) =>
  activity === "working" || activity === "compacting" || activity === "cancelling";
