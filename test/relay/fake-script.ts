import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export type Step =
  | { update: object }
  | { notify: string; params: object }
  /** A request to the client. Its answer is then said aloud, as JSON. */
  | { ask: string; params: object }
  /** Writes to a transcript, at once or some milliseconds after the step has passed. */
  | { append: string; to: string; lateBy?: number }
  | { sleep: number }
  | { stderr: string }
  /** Starts a Node child that runs this code. */
  | { spawn: string }
  | { exit: number }
  /** Answers the prompt, or the request that opens the session, with this error. */
  | { fail: { code: number; message: string } }
  /** Waits until the file exists, so that a test can look at a turn half way. */
  | { untilFile: string }
  | { untilCancelled: true };

export interface FakeScript {
  /** Its `agentInfo.name`. */
  name?: string;
  /** Fields that replace those of the response to `initialize`. */
  initialize?: object;
  /** Played before a session is opened. */
  beforeOpen?: Step[];
  /** Played before a change of mode is answered. */
  beforeMode?: Step[];
  /** The ids of new and forked sessions, in order. */
  sessionIds?: string[];
  /** Further fields of the response that opens a session, such as `modes`. */
  session?: object;
  /** Played after a session is opened, and before the response to `session/load`. */
  onOpen?: Step[];
  replay?: Step[];
  /** One for each prompt, whatever its session. Once they run out, a prompt is echoed. */
  turns?: Step[][];
  /** A file that gets every line the agent receives. */
  log?: string;
}

export const say = (text: string): Step => ({
  update: { sessionUpdate: "agent_message_chunk", content: { type: "text", text } },
});

export const usage = (used: number, size = 200_000, fields: object = {}): Step => ({
  update: { sessionUpdate: "usage_update", used, size, ...fields },
});

/** Saves the script below a folder, and returns the command that plays it. Its last word is the script's file. */
export function fakeAgentCommand(folder: string, script: FakeScript = {}): string[] {
  const file = join(mkdtempSync(join(folder, "fake-agent-")), "script.json");
  writeFileSync(file, JSON.stringify(script));
  return [process.execPath, join(import.meta.dirname, "fake-agent.js"), file];
}
