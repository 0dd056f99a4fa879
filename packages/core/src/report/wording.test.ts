import { expect, test } from "vitest";
import { describeRoom } from "./wording.ts";

const room = (used: number, compactsAt: number | null, isAssumed = false) =>
  describeRoom({ used, size: 100_000, compactsAt, isAssumed });

test("the room that is left speaks of compaction only where one is expected", () => {
  expect(room(60_000, 70_000)).toBe("10.0K until compaction");
  expect(room(80_000, 70_000)).toBe("compaction is due");
  expect(room(60_000, null)).toBe("40.0K free");
  expect(room(100_000, null)).toBe("0 free");
  expect(room(101_000, null)).toBe("1.0K over the window");
});

test("a guess is worded as one", () => {
  expect(room(60_000, 70_000, true)).toBe("about 10.0K until compaction");
  expect(room(80_000, 70_000, true)).toBe("compaction is about due");
});
