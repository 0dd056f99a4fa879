import { sep } from "node:path";
import { AGENTS, asSession, type Environment, homeOf, newestSession, peekHead } from "@brimful/transcripts";
import type { FolderHost, Move } from "../folders/index.ts";
import type { Sessions } from "../sessions/sessions.ts";
import type { Origin } from "./agent-link.ts";
import type { DrivenSession } from "./driven-session.ts";

/** `/cd` for a driven agent. A session is named by the agent's own id, and each gets a run of its own. */
export class DrivenFolderHost implements FolderHost {
  readonly cwd: string;
  readonly home: string;
  /** The session to show from now on. */
  current: DrivenSession;
  /** The transcript of the session that `newestSession` found. */
  #file: string | undefined;

  constructor(
    private readonly from: DrivenSession,
    private readonly sessions: Sessions,
    env: Environment,
  ) {
    this.cwd = from.folder;
    this.home = homeOf(env);
    this.current = from;
  }

  get canFork(): boolean {
    return this.from.driver.link?.canFork ?? false;
  }

  async waitForIdle(): Promise<void> {
    const { driver } = this.from;
    for (let settled: unknown; settled !== driver.settled; await settled) settled = driver.settled;
  }

  savedSession(): string | null {
    return this.from.savedId;
  }

  async newestSession(folder: string): Promise<string | null> {
    const { agent, driver, summary } = this.from;
    const running = this.#runningIn(folder);
    if (running) return running.agentSessionId;
    const folders = AGENTS.find((format) => format.id === summary.agent)?.folders(agent.env);
    if (!folders) return (driver.problem ? null : await driver.link?.newestSessionIn(folder)) ?? null;
    const own = this.sessions.files.filter(({ path }) => folders.some((each) => path.startsWith(each + sep)));
    this.#file = newestSession(own, folder);
    return this.#file === undefined ? null : (asSession(this.#file, peekHead)?.ledger.facts.id ?? null);
  }

  async open(move: Move): Promise<boolean> {
    const { from, sessions } = this;
    const running = move.kind === "resume" && this.#runningIn(move.folder);
    this.current = running || (await this.#start(move));
    const wouldBeLost = from.file === null && from.conversation.entryCount > 0;
    // The page moves first, so that it does not open the old transcript on its way.
    if (!wouldBeLost) setImmediate(() => from.summary.isWorking || sessions.release(from));
    return true;
  }

  #runningIn(wanted: string): DrivenSession | undefined {
    return this.sessions.drivenSessions.findLast(
      ({ agent, folder, agentSessionId }) =>
        agent.id === this.from.agent.id && folder === wanted && agentSessionId !== null,
    );
  }

  async #start(move: Move): Promise<DrivenSession> {
    const file = move.kind === "resume" ? this.#file : undefined;
    const origin = originOf(move, file !== undefined);
    const session = this.sessions.drive({ agent: this.from.agent, folder: move.folder, origin, file });
    await session.driver.settled;
    const { problem } = session.driver;
    if (!problem) return session;
    this.sessions.release(session);
    throw new Error([`${problem.title}. ${problem.advice}`, ...problem.commands].join("\n"));
  }
}

function originOf(move: Move, hasTranscript: boolean): Origin {
  if (move.kind === "resume") return { kind: "resume", sessionId: move.session, hasTranscript };
  return move.kind === "fork" ? { kind: "fork", sessionId: move.source } : { kind: "new" };
}
