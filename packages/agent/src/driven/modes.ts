import type { ModeOrder } from "@brimful/transcripts";

/** The mode, the model and the agent's other settings, as the menus showed them. */
export interface Chosen {
  mode: string | null;
  others: Record<string, string>;
}

/** What `/cd` brings along from the session that it leaves. */
export interface Carried extends Chosen {
  /** Whether the mode is only the agent's default, which must not loosen another folder's own. */
  isDefaultMode: boolean;
}

export interface ModeSources {
  /** The mode that the agent opened the session in. */
  opening: string | null;
  /** The session's mode when Brimful last ran it. */
  own: string | null;
  /** Whether the session has been used where Brimful could not see which mode was chosen. */
  isUnknown: boolean;
  carried: Carried | null;
}

/** Modes that cannot be compared give the strict one, or the first where the agent has none. */
export function strictestOf(modes: readonly (string | null | undefined)[], order: ModeOrder | undefined) {
  const given = [...new Set(modes)].filter((mode) => typeof mode === "string");
  if (given.length < 2 || !order) return given[0] ?? null;
  if (given.some((mode) => !order.strictestFirst.includes(mode))) given.push(order.strict);
  return order.strictestFirst.find((mode) => given.includes(mode)) ?? order.strict;
}

/** The mode to put a run in. Null leaves it to the agent, as in a session that the user has just started. */
export function modeToStartIn(
  { opening, own, isUnknown, carried }: ModeSources,
  order: ModeOrder | undefined,
) {
  if (isUnknown && order) return strictestOf([order.strict, carried?.mode, own, opening], order);
  // With no order to go by, the user's latest choice stands, and a default is no choice.
  if (!order && carried?.isDefaultMode) return own;
  return strictestOf([carried?.mode, own ?? (carried?.isDefaultMode ? opening : null)], order);
}
