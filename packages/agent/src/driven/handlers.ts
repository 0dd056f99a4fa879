import { shownPath } from "@brimful/core";
import type { Handlers } from "@brimful/core/answers";
import { settingsPath } from "@brimful/sessions";
import { homeOf } from "@brimful/transcripts";
import { completeCd } from "../folders/index.ts";
import { resolveFolder } from "../folders/paths.ts";
import type { HostOptions, Sessions } from "../sessions/sessions.ts";
import { configuredAgent, configuredAgents } from "./agents.ts";
import { continueSession } from "./continue-session.ts";
import { Moves } from "./moves.ts";
import { missingProblem } from "./problems.ts";

const COMPLETION_LIMIT = 100;

const done = async (work: unknown) => {
  await work;
  return {};
};

/** One set serves every page, so that a page finds its moves again after a reload. */
export function drivenHandlers(sessions: Sessions, { cwd, env }: HostOptions) {
  const home = homeOf(env);
  const moves = new Moves(sessions, env);
  function driven(sessionId: string) {
    const session = sessions.driven(sessionId);
    if (!session) throw new Error("Brimful is not running this session's agent.");
    return session;
  }
  return {
    "_brimful/agents": async () => ({
      agents: await Promise.all(
        configuredAgents(env).map(async (agent) => {
          return { id: agent.id, name: agent.name, problem: await missingProblem(agent, cwd) };
        }),
      ),
      folder: shownPath(cwd, home),
      settingsFile: shownPath(settingsPath(env), home),
    }),
    "_brimful/complete_folder": ({ sessionId, typed }) => {
      const folders = { cwd: sessionId === undefined ? cwd : driven(sessionId).folder, home };
      return { completions: completeCd(typed, folders).slice(0, COMPLETION_LIMIT) };
    },
    "_brimful/start": ({ agentId, folder }) => {
      const agent = configuredAgent(agentId, env);
      const resolved = resolveFolder(folder, { cwd, home });
      if ("problem" in resolved) throw new Error(resolved.problem);
      return {
        sessionId: sessions.drive({ agent, folder: resolved.folder, origin: { kind: "new" } }).sessionId,
      };
    },
    "_brimful/continue": async (params) => ({ isContinued: await continueSession(sessions, params, env) }),
    "_brimful/prompt": ({ sessionId, text }) => done(driven(sessionId).prompt(text)),
    "_brimful/take_unsent": ({ sessionId }) => ({ text: driven(sessionId).takeUnsent() }),
    "_brimful/cancel": ({ sessionId }) => done(driven(sessionId).driver.cancel()),
    "_brimful/permit": ({ sessionId, requestId, optionId }) =>
      done(driven(sessionId).driver.permissions.answer(requestId, optionId)),
    "_brimful/choose": ({ sessionId, choiceId, value }) => done(driven(sessionId).choose(choiceId, value)),
    "_brimful/restart": ({ sessionId }) => done(driven(sessionId).restart()),
    "_brimful/release": async ({ sessionId }) => {
      const session = driven(sessionId);
      await session.driver.choices.answered;
      if (session.summary.isWorking) throw new Error("Stop the turn first.");
      return done(sessions.release(session));
    },
    "_brimful/cd": (params) => moves.start(driven(params.sessionId), params),
    "_brimful/cd_outcome": ({ moveId }) => moves.outcomeOf(moveId),
    "_brimful/live_body": ({ sessionId, row }) => driven(sessionId).conversation.liveBody(row),
  } satisfies Partial<Handlers>;
}
