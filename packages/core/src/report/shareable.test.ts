import { expect, test } from "vitest";
import { shareable } from "./shareable.ts";

test.each([
  [
    "/home/ada",
    "/home/ada/.claude/projects/-home-ada-shop/memory/MEMORY.md",
    "~/.claude/projects/~-shop/memory/MEMORY.md",
  ],
  ["/srv/ada.l", "/tmp/claude/-srv-ada-l-shop/notes.md", "/tmp/claude/~-shop/notes.md"],
  ["C:\\Users\\Ada L", "D:\\projects\\C--Users-Ada-L-shop\\a.md", "D:\\projects\\~-shop\\a.md"],
  ["C:\\Users\\Ada L", "c:/users/ada l/shop", "~/shop"],
  ["", "/Users/ada-l/.claude/projects/-Users-ada-l-shop/a.md", "~/.claude/projects/~-shop/a.md"],
  ["", "/tmp/claude/-Users-ada-shop/a.md", "/tmp/claude/~-shop/a.md"],
  ["", "/mnt/c/Users/ada/shop", "~/shop"],
  ["/home/ada", "/shop/src/home/my-home-page.ts", "/shop/src/home/my-home-page.ts"],
  ["/root", "/shop/-rooted/a.ts", "/shop/-rooted/a.ts"],
])("with the home directory %j, %s is shared as %s", (home, path, shared) => {
  expect(shareable({ path }, home)).toEqual({ path: shared });
});
