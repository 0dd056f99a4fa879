import { expect, test } from "vitest";
import { ACTIVE_MS, arrangeBoard, type BoardFacts } from "./board.ts";

const NOW = 100 * ACTIVE_MS;
const IDLE = NOW - 2 * ACTIVE_MS;

function board(...sessions: (Partial<BoardFacts> & { id: string })[]): string[] {
  const usual = {
    parentId: null,
    updatedAt: NOW,
    usedTokens: 10_000,
    windowTokens: 200_000,
    reserveTokens: 0,
  };
  return arrangeBoard(sessions, (session) => ({ ...usual, ...session }), NOW).map((entry) =>
    [entry, ...entry.subagents].map(({ session }) => session.id).join(" "),
  );
}

test("active sessions come nearest to compaction first, and the others newest first", () => {
  expect(
    board(
      { id: "oldest", updatedAt: IDLE - 1, usedTokens: 190_000 },
      { id: "old", updatedAt: IDLE },
      { id: "unknown", windowTokens: null },
      { id: "largest", usedTokens: 400_000, windowTokens: 1_000_000 },
      { id: "fullest", usedTokens: 150_000 },
      { id: "nearest", usedTokens: 140_000, reserveTokens: 45_000 },
    ),
  ).toEqual(["nearest", "fullest", "largest", "unknown", "old", "oldest"]);
});

test("descendants nest under their session, which is active while they are", () => {
  expect(
    board(
      { id: "grandchild", parentId: "child" },
      { id: "child", parentId: "waiting", updatedAt: IDLE },
      { id: "waiting", updatedAt: IDLE - 1 },
      { id: "idle", updatedAt: IDLE },
    ),
  ).toEqual(["waiting grandchild child", "idle"]);
});

test("an orphan and the members of a cycle stand alone", () => {
  expect(
    board(
      { id: "orphan", parentId: "gone" },
      { id: "a", parentId: "b" },
      { id: "b", parentId: "a" },
      { id: "c", parentId: "c" },
    ),
  ).toEqual(["orphan", "a", "b", "c"]);
});
