import type { LimitHints, SessionFacts } from "@brimful/core";
import { type Agent, type Environment, readSettingsFile } from "@brimful/transcripts";
import { readSettings } from "./settings/settings.ts";

type Hints = LimitHints & { settingsProblems: string[] };

/** Nothing is known of where any other agent compacts, or of its usual window. */
const NO_HINTS: LimitHints = { usualWindows: [], defaultWindow: 0, usualReserve: () => null };

function readHints(
  agent: Agent | undefined,
  facts: SessionFacts,
  windowKey: string,
  env: Environment,
): Hints {
  const problems = new Set<string>();
  const hints = agent?.limitHints(facts, env, (file, parse) => {
    const { settings, problem } = readSettingsFile(file, parse);
    if (problem) problems.add(problem);
    return settings;
  });
  const userWindow = readSettings(env).settings.windows[windowKey];
  return { ...(hints ?? NO_HINTS), userWindow, settingsProblems: [...problems] };
}

const recent = new Map<Environment, Map<string, Hints>>();

/**
 * What Brimful's settings and the agent's say of a session's limits. A list asks for thousands of sessions
 * in one go, and they share settings. Nothing is kept beyond that.
 */
export function hintsOf(
  agent: Agent | undefined,
  facts: SessionFacts,
  windowKey: string,
  env: Environment,
): Hints {
  if (recent.size === 0) queueMicrotask(() => recent.clear());
  const known = recent.get(env) ?? new Map<string, Hints>();
  const key = [windowKey, facts.agentVersion, facts.provider, facts.model, facts.cwd].join("\n");
  const hints = known.get(key) ?? readHints(agent, facts, windowKey, env);
  recent.set(env, known.set(key, hints));
  return hints;
}
