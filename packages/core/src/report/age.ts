const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;

const UNITS = { min: MINUTE, h: HOUR, d: DAY, mo: 30 * DAY, y: 365 * DAY };

type Unit = keyof typeof UNITS;

const inUnits = (time: number, unit: Unit, round = Math.floor) => `${round(time / UNITS[unit])} ${unit}`;

/** Days and longer units start at two, since "1 d" could be 25 hours or 47. */
function unitOf(age: number): Unit {
  if (age < HOUR) return "min";
  return (["y", "mo", "d"] as const).find((unit) => age >= 2 * UNITS[unit]) ?? "h";
}

/** "just now", "5 min ago", "yesterday", "3 mo ago". Times here are in milliseconds. */
export function formatAge(age: number): string {
  if (age < MINUTE) return "just now";
  return age >= DAY && age < 2 * DAY ? "yesterday" : `${inUnits(age, unitOf(age))} ago`;
}

/** For a narrow column, which goes no further than days: "now", "5 min", "30 h", "95 d". */
export function formatShortAge(age: number): string {
  return age < MINUTE ? "now" : inUnits(age, age < 2 * DAY ? unitOf(age) : "d");
}

/** To the nearest unit, and in minutes well past the hour that a cache may last: "70 min", "3 h". */
export function formatPause(pause: number): string {
  return inUnits(pause, Math.round(pause / MINUTE) < 120 ? "min" : "h", Math.round);
}
