import type { LimitHints, SessionFacts } from "@brimful/core";
import type { Agent, Environment } from "./agent.ts";
import { readSettingsFile } from "./agent-settings.ts";

type Hints = LimitHints & { settingsProblems: string[] };

const recent = new Map<Environment, Map<string, Hints>>();

function readHints(format: Agent, facts: SessionFacts, env: Environment): Hints {
  const problems = new Set<string>();
  const hints = format.limitHints(facts, env, (file, parse) => {
    const { settings, problem } = readSettingsFile(file, parse);
    if (problem) problems.add(problem);
    return settings;
  });
  return { ...hints, settingsProblems: [...problems] };
}

/** A list asks for hundreds of sessions in one go, and they share settings. Nothing is kept beyond that. */
export function limitHintsOf(format: Agent, facts: SessionFacts, env: Environment): Hints {
  if (recent.size === 0) queueMicrotask(() => recent.clear());
  const known = recent.get(env) ?? new Map<string, Hints>();
  const key = [format.id, facts.agentVersion, facts.provider, facts.model, facts.cwd].join("\n");
  const hints = known.get(key) ?? readHints(format, facts, env);
  recent.set(env, known.set(key, hints));
  return hints;
}
