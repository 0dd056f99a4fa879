import type { Params } from "@brimful/core/answers";
import type { MoveOutcome } from "@brimful/protocol";
import type { Environment } from "@brimful/transcripts";
import { runCd } from "../folders/index.ts";
import type { Sessions } from "../sessions/sessions.ts";
import type { DrivenSession } from "./driven-session.ts";
import { DrivenFolderHost } from "./folder-host.ts";

/** An outcome is asked for again only by a page that was reloading when it came. */
const KEPT_MS = 60_000;

/** Runs `/cd`. A move belongs to the agent process, as a turn does, and goes on without the page. */
export class Moves {
  readonly #outcomes = new Map<string, Promise<MoveOutcome>>();

  constructor(
    private readonly sessions: Sessions,
    private readonly env: Environment,
  ) {}

  start(from: DrivenSession, { moveId, argument, isConfirmed }: Params<"_brimful/cd">) {
    const host = new DrivenFolderHost(from, isConfirmed, this.sessions, this.env);
    const outcome = runCd(argument, host)
      .then((notice) => host.outcome(notice))
      .finally(() => {
        if (from.move === host) from.move = null;
        setTimeout(() => this.#outcomes.delete(moveId), KEPT_MS).unref();
      });
    this.#outcomes.set(moveId, outcome);
    return outcome;
  }

  async outcomeOf(moveId: string): Promise<MoveOutcome> {
    return this.#outcomes.get(moveId) ?? { kind: "dropped" };
  }
}
