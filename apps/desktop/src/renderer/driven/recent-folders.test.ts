import type { SessionSummary } from "@brimful/protocol";
import { expect, it } from "vitest";
import { recentFolders } from "./recent-folders.ts";

const session = (cwd: string | null, updatedAt: number, fields = {}) =>
  ({ cwd, updatedAt, ...fields }) as SessionSummary;

it("gives each real folder once, newest first", () => {
  const sessions = [
    session("~/a", 1),
    session("~/b", 2),
    session("~/a", 3),
    session(null, 4),
    session("~/cut…", 5),
  ];
  expect(recentFolders([...sessions, session("~/made-up", 6, { isSample: true })])).toEqual(["~/a", "~/b"]);
});
