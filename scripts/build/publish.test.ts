import { mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { publish } from "./publish.ts";

function folderOf(name: string, files: string[]): string {
  const folder = join(homedir(), name);
  mkdirSync(folder);
  for (const file of files) writeFileSync(join(folder, file), name);
  return folder;
}

test("a build replaces the entries, keeps the chunks that a running copy may need, and drops older ones", () => {
  const dist = folderOf("old", ["brimful.js", "recent-aaaaaaaa.js", "stale-bbbbbbbb.js"]);
  utimesSync(join(dist, "stale-bbbbbbbb.js"), 0, 0);
  publish(folderOf("new", ["brimful.js", "fresh-cccccccc.js"]), dist);
  expect(readdirSync(dist).sort()).toEqual(["brimful.js", "fresh-cccccccc.js", "recent-aaaaaaaa.js"]);
  expect(readFileSync(join(dist, "brimful.js"), "utf8")).toBe("new");
});
