import { expect, test } from "vitest";
import { formatAge, formatPause, formatShortAge } from "./age.ts";

const MINUTE = 60_000;

test.each([
  [-5, "just now", "now"],
  [59, "59 min ago", "59 min"],
  [180, "3 h ago", "3 h"],
  [30 * 60, "yesterday", "30 h"],
  [9 * 1440, "9 d ago", "9 d"],
  [95 * 1440, "3 mo ago", "95 d"],
  [800 * 1440, "2 y ago", "800 d"],
])("an age of %i minutes is %s, or %s in a column", (minutes, long, short) => {
  expect([formatAge(minutes * MINUTE), formatShortAge(minutes * MINUTE)]).toEqual([long, short]);
});

test.each([
  [5.6, "6 min"],
  [119, "119 min"],
  [119.6, "2 h"],
  [170, "3 h"],
])("a pause of %f minutes is %s", (minutes, text) => {
  expect(formatPause(minutes * MINUTE)).toBe(text);
});
