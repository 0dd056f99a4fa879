import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import type { FolderHost, Move } from "@brimful/agent/folders";
import { homeOf } from "@brimful/transcripts";
import type { CommandContext, Context, SessionFile, SessionFiles } from "./host.ts";

/** Pi names a session's file at once, and writes it only when something has been said. */
function writtenFile(session: Pick<SessionFile, "getSessionFile">): string | null {
  const file = session.getSessionFile();
  return file !== undefined && existsSync(file) ? file : null;
}

export const savedSession = (ctx: Context) => writtenFile(ctx.sessionManager);

/** Pi moves to a folder by opening a session whose header names it. A session is named by its file. */
export class PiFolderHost implements FolderHost {
  readonly canFork = true;
  readonly home = homeOf(process.env);
  readonly cwd: string;
  /** After a move, Pi refuses any use of the context that the command was given. */
  currentContext: Context;
  readonly #sessionFolder: string | undefined;

  constructor(
    private readonly ctx: CommandContext,
    private readonly files: SessionFiles,
  ) {
    this.cwd = ctx.cwd;
    this.currentContext = ctx;
    this.#sessionFolder = ctx.sessionManager.getCustomSessionDir?.();
  }

  waitForIdle(): Promise<void> {
    return this.ctx.waitForIdle();
  }

  savedSession(): string | null {
    return savedSession(this.ctx);
  }

  async newestSession(folder: string): Promise<string | null> {
    return writtenFile(this.files.continueRecent(folder, this.#sessionFolder));
  }

  async open(move: Move): Promise<boolean> {
    if (this.ctx.sessionManager.getSessionFile() === undefined) {
      throw new Error("a move needs a session file, and Pi was started with --no-session.");
    }
    const file = move.kind === "resume" ? move.session : this.#write(move);
    const withSession = async (ctx: Context) => {
      this.currentContext = ctx;
    };
    const { cancelled } = await this.ctx.switchSession(file, { withSession });
    if (cancelled && move.kind !== "resume") rmSync(file, { force: true });
    return !cancelled;
  }

  #write(move: Exclude<Move, { kind: "resume" }>): string {
    const session =
      move.kind === "fork"
        ? this.files.forkFrom(move.source, move.folder, this.#sessionFolder)
        : this.files.create(
            move.folder,
            this.#sessionFolder,
            move.parent === null ? {} : { parentSession: move.parent },
          );
    const file = session.getSessionFile();
    if (file === undefined) throw new Error("Pi gave the session no file.");
    if (move.kind === "new") {
      // Given a file that is not there, Pi silently stays in the old folder.
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, `${JSON.stringify(session.getHeader())}\n`, { flag: "wx" });
    }
    return file;
  }
}
