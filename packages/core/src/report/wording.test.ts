import { expect, test } from "vitest";
import { describeRoom } from "./wording.ts";

test("the room that is left speaks of compaction only where a reserve is known", () => {
  expect(describeRoom(60_000, 100_000, 30_000)).toBe("10.0K until compaction");
  expect(describeRoom(80_000, 100_000, 30_000)).toBe("Compaction is due");
  expect(describeRoom(60_000, 100_000, null)).toBe("40.0K free");
  expect(describeRoom(100_000, 100_000, 0)).toBe("0 free");
  expect(describeRoom(101_000, 100_000, 0)).toBe("1.0K over the window");
});
