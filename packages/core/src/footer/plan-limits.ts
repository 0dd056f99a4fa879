import type { Style } from "../terminal/style.ts";
import { formatTimeOfDay } from "./wording.ts";

/** How much of a subscription's allowance for one period is used. */
export interface PlanLimit {
  period: "5h" | "week";
  usedPercent: number;
  /** In milliseconds since the epoch. */
  resetsAt: number | null;
}

const NEAR_PERCENT = 75;
const RED_PERCENT = 90;
const DAY_MS = 24 * 60 * 60_000;
const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];

/** Rounded down, so that 100% means that nothing is left. */
const wholePercent = ({ usedPercent }: PlanLimit) => Math.floor(usedPercent + 1e-6);

export const isNear = (limit: PlanLimit) => wholePercent(limit) >= NEAR_PERCENT;

export function planLimitStyle(limit: PlanLimit): Style {
  return wholePercent(limit) >= RED_PERCENT ? "red" : isNear(limit) ? "orange" : "dim";
}

/** `5h 24%`, or `week 80% resets Tue 09:00` once the reset matters. */
export function formatPlanLimit(limit: PlanLimit, now: number): string {
  const { period, resetsAt } = limit;
  const used = `${period} ${wholePercent(limit)}%`;
  if (resetsAt === null || !isNear(limit)) return used;
  const day = resetsAt - now < DAY_MS ? "" : `${WEEKDAYS[new Date(resetsAt).getDay()]} `;
  return `${used} resets ${day}${formatTimeOfDay(resetsAt)}`;
}
