import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "@brimful/sessions/testing";
import { beforeEach, expect, test } from "vitest";
import { fingerprintSources, isBuilt, isInstalled, recordBuild } from "./freshness.js";

let root: string;

beforeEach(() => {
  root = temporaryFolder();
});

function write(path: string, content: unknown = {}): void {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  writeFileSync(join(root, path), JSON.stringify(content));
}

test.each([
  ["an edited source", false, () => write("apps/cli/src/main.ts", "edited")],
  ["a deleted source", false, () => rmSync(join(root, "apps/cli/src/main.ts"))],
  ["a new build setting", false, () => write("electron.vite.config.ts")],
  ["a deleted dist", false, () => rmSync(join(root, "dist"), { recursive: true })],
  ["a new test", true, () => write("apps/cli/src/main.test.ts")],
])("after %s, that the build is fresh is %s", (_, isFresh, change) => {
  write("apps/cli/src/main.ts");
  write("dist/brimful.js");
  recordBuild(root, fingerprintSources(root));
  change();
  expect(isBuilt(root)).toBe(isFresh);
});

test("an install is stale when a locked package is missing or differs, unless it is for another platform", () => {
  const other = { version: "1.0.0", optional: true };
  write("package-lock.json", {
    packages: { "node_modules/a": { version: "2.0.0" }, "node_modules/b": other },
  });
  expect(isInstalled(root)).toBe(false);
  write("node_modules/.package-lock.json", { packages: { "node_modules/a": { version: "1.0.0" } } });
  expect(isInstalled(root)).toBe(false);
  write("node_modules/.package-lock.json", { packages: { "node_modules/a": { version: "2.0.0" } } });
  expect(isInstalled(root)).toBe(true);
});
