import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execaNode } from "execa";
import { expect, test } from "vitest";

/** Settings are read with zod/mini, so only the full zod is listed. */
const HEAVY = /^(zod\/v4\/classic|ws|sirv|@agentclientprotocol|gpt-tokenizer|chokidar|execa|open)\//;

/** The comment that the bundler puts above each library module. */
const MODULE_MARK = /(?<=^\/\/ .*node_modules\/).+/gm;

/** V8's coverage names every file that was loaded. */
async function modulesLoadedBy(command: string): Promise<string[]> {
  const coverage = mkdtempSync(join(homedir(), "coverage-"));
  const options = { env: { NODE_V8_COVERAGE: coverage }, input: "{}", reject: false };
  await execaNode("dist/brimful.cjs", command.split(" "), options);
  const { result } = JSON.parse(readFileSync(join(coverage, readdirSync(coverage)[0]), "utf8"));
  return result
    .filter(({ url }) => url.startsWith("file:"))
    .flatMap(({ url }) => readFileSync(fileURLToPath(url), "utf8").match(MODULE_MARK) ?? []);
}

test("before a command is chosen, the only library loaded is commander", async () => {
  const libraries = (await modulesLoadedBy("--help")).map((module) => module.split("/")[0]);
  expect(new Set(libraries)).toEqual(new Set(["commander"]));
});

test.each(["context --json", "sessions --json", "statusline"])(
  "brimful %s loads no heavy library",
  async (command) => {
    const modules = await modulesLoadedBy(command);
    expect(modules).not.toEqual([]);
    expect(modules.filter((module) => HEAVY.test(module))).toEqual([]);
  },
);
