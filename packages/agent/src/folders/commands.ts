import { plainText, shownPath } from "@brimful/core";
import { CD_FLAGS, type CdMode, parseCd } from "./parse-cd.ts";
import { type CurrentFolder, resolveFolder } from "./paths.ts";

/** A session is named as its host likes: by its file, or by its id. */
export type Move =
  | { kind: "resume"; folder: string; session: string }
  | { kind: "new"; folder: string; parent: string | null }
  | { kind: "fork"; folder: string; source: string };

/** What `/cd` needs of an agent. */
export interface FolderHost extends CurrentFolder {
  canFork: boolean;
  waitForIdle(): Promise<void>;
  /** The current session. Null until the agent has saved it. */
  savedSession(): string | null;
  newestSession(folder: string): Promise<string | null>;
  /** Resolves to false where the move was called off, which leaves the current session as it was. */
  open(move: Move): Promise<boolean>;
}

/** For the user's eyes only. */
export interface Notice {
  level: "info" | "error";
  text: string;
}

export const CD_DESCRIPTION = "Move to another folder: PATH [--new | --fork]";
export const PWD_DESCRIPTION = "Show the folder and the session file";

const USAGE = [
  "/cd PATH         resume that folder's newest session, or start one",
  ...Object.entries(CD_FLAGS).map(([flag, description]) => `/cd PATH ${flag.padEnd(7)} ${description}`),
].join("\n");

const DONE: Record<Move["kind"], string> = {
  resume: "Resumed the newest session in",
  new: "Started a session in",
  fork: "Copied this session to",
};

const info = (text: string): Notice => ({ level: "info", text });
const error = (text: string): Notice => ({ level: "error", text });

async function chooseMove(mode: CdMode, folder: string, host: FolderHost): Promise<Move | Notice> {
  const current = host.savedSession();
  if (mode === "new") return { kind: "new", folder, parent: current };
  if (mode === "fork") {
    if (!host.canFork) return error("This agent cannot fork a session. --new starts one there.");
    if (current === null) return error("--fork needs a saved session, and this one has not been saved.");
    return { kind: "fork", folder, source: current };
  }
  const here = resolveFolder(".", host);
  if ("folder" in here && here.folder === folder) return info(`Already in ${shownPath(folder, host.home)}`);
  const session = await host.newestSession(folder);
  return session === null ? { kind: "new", folder, parent: null } : { kind: "resume", folder, session };
}

/** Takes what follows `/cd`. A mistake is answered at once; a move waits for the turn to end. */
export async function runCd(argument: string, host: FolderHost): Promise<Notice> {
  if (argument.trim() === "") return info(`Folder: ${plainText(host.cwd)}\n${USAGE}`);
  const command = parseCd(argument);
  if ("problem" in command) return error(`${command.problem}\n${USAGE}`);
  const target = resolveFolder(command.path, host);
  if ("problem" in target) return error(target.problem);
  const shown = shownPath(target.folder, host.home);
  try {
    await host.waitForIdle();
    const move = await chooseMove(command.mode, target.folder, host);
    if ("level" in move) return move;
    return info(
      (await host.open(move)) ? `${DONE[move.kind]} ${shown}` : `The move to ${shown} was cancelled.`,
    );
  } catch (cause) {
    return error(`Could not move to ${shown}: ${plainText((cause as Error).message)}`);
  }
}

/** `sessionFile` is null where the agent has saved none. */
export function runPwd(cwd: string, sessionFile: string | null): Notice {
  return info(plainText(`Folder:  ${cwd}\nSession: ${sessionFile ?? "not saved"}`));
}
