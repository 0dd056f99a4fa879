import { expect, it } from "vitest";
import { plainText } from "./plain-text.ts";

it("drops colours, terminal links and control characters, and keeps the layout", () => {
  const link = "\u001b]8;;https://example.com\u0007here\u001b]8;;\u0007";
  expect(plainText(`\u001b[31mfail\u001b[0m\t${link}\r\n\u0008naïve 日本`)).toBe("fail\there\nnaïve 日本");
});
