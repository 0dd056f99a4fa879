import type { DrivenSession } from "./driven-session.ts";
import { type Carried, strictestOf } from "./modes.ts";

/** What a session that `/cd` opens from this one is to take over. */
export function carriedFrom({ driver, kept }: DrivenSession): Carried | null {
  const chosen = driver.isRunning ? driver.choices.chosen : kept.last;
  return chosen ? { ...chosen, isDefaultMode: chosen.mode === driver.defaultMode } : kept.carried;
}

/** For a session that is open already. It keeps its model, but may allow no more than the one that was left. */
export async function limitMode(
  { driver, agent, kept }: DrivenSession,
  carried: Carried | null,
): Promise<void> {
  await driver.started;
  if (!driver.isRunning) {
    kept.carried = carried && { ...carried, others: {} };
    return;
  }
  const { mode } = driver.choices;
  const limit = strictestOf([carried?.mode, mode?.value], agent.preset?.modes);
  if (mode && limit !== null && limit !== mode.value) await driver.choose(mode.id, limit);
}
