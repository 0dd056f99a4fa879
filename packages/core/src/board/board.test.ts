import { expect, test } from "vitest";
import { ACTIVE_MS, arrangeBoard, type BoardFacts } from "./board.ts";

const NOW = 100 * ACTIVE_MS;
const IDLE = NOW - 2 * ACTIVE_MS;

const at = (used: number, size = 200_000, compactsAt: number | null = null) => ({
  used,
  size,
  compactsAt,
  isAssumed: false,
});

function board(...sessions: (Partial<BoardFacts> & { id: string })[]): string[] {
  const usual = {
    parentId: null,
    updatedAt: NOW,
    fullness: at(10_000),
  };
  return arrangeBoard(sessions, (session) => ({ ...usual, ...session }), NOW).map((entry) =>
    [entry, ...entry.subagents].map(({ session }) => session.id).join(" "),
  );
}

test("active sessions come nearest to compaction first, and the others newest first", () => {
  expect(
    board(
      { id: "oldest", updatedAt: IDLE - 1, fullness: at(190_000) },
      { id: "old", updatedAt: IDLE },
      { id: "unknown", fullness: at(10_000, 0) },
      { id: "largest", fullness: at(400_000, 1_000_000) },
      { id: "fullest", fullness: at(150_000) },
      { id: "nearest", fullness: at(140_000, 200_000, 155_000) },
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
