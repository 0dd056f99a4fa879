import { expect, test } from "vitest";
import { shortPath } from "./short-paths.ts";

test.each([
  ["/home/ada/shop/src/a.ts", "/home/ada/shop", "src/a.ts"],
  ["/home/ada/shop/src/a.ts", "/home/ada/shop/", "src/a.ts"],
  ["/home/ada/shop-old/a.ts", "/home/ada/shop", "~/shop-old/a.ts"],
  ["/home/ada/Shop/a.ts", "/home/ada/shop", "~/Shop/a.ts"],
  ["/home/ada/shop", "/home/ada/shop", "~/shop"],
  ["/home/ada/a.ts", null, "~/a.ts"],
  ["cat /home/ada/shop/a.ts", "/home/ada/shop", "cat /home/ada/shop/a.ts"],
  ["/compact", "/", "/compact"],
  ["c:/shop/src/A.ts", "C:\\Shop", "src/A.ts"],
])("%s in a session in %s is written %s", (text, cwd, expected) => {
  expect(shortPath(text, cwd, "/home/ada")).toBe(expected);
});
