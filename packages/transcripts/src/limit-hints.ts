import type { LimitHints, SessionFacts } from "@brimful/core";
import type { Agent, Environment } from "./agent.ts";

const recent = new Map<Environment, Map<string, LimitHints>>();

/** A list asks for hundreds of sessions in one go, and they share settings. Nothing is kept beyond that. */
export function limitHintsOf(format: Agent, facts: SessionFacts, env: Environment): LimitHints {
  if (recent.size === 0) queueMicrotask(() => recent.clear());
  const known = recent.get(env) ?? new Map<string, LimitHints>();
  const key = [format.id, facts.agentVersion, facts.provider, facts.model, facts.cwd].join("\n");
  const hints = known.get(key) ?? format.limitHints(facts, env);
  recent.set(env, known.set(key, hints));
  return hints;
}
