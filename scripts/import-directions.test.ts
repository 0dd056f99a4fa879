// The directions are the overrides in biome.json. This shows that they refuse what they should.
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";

const RENDERER = "apps/desktop/src/renderer";

async function lintImport(folder: string, statement: string) {
  const file = join(homedir(), folder, "importer.ts");
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${statement};\n`);
  copyFileSync("biome.json", join(homedir(), "biome.json"));
  const options = { cwd: homedir(), preferLocal: true, localDir: ".", reject: false, all: true } as const;
  return execa(options)`biome lint --vcs-enabled=false ${file}`;
}

test.each([
  ["packages/core/src", "@brimful/protocol"],
  ["packages/core/src/report", "../ledger/item.ts"],
  ["packages/transcripts/src", "@brimful/core"],
  ["packages/agent/src", "@brimful/transcripts/discovery"],
  ["packages/agent/src", "@brimful/sessions"],
  ["packages/sessions/src", "@brimful/transcripts/agents/pi"],
  ["apps/cli/src", "@brimful/agent/supervisor"],
  ["apps/desktop/src/main", "electron"],
  [RENDERER, "@brimful/core"],
])("%s may import %s", async (folder, specifier) => {
  const { exitCode, all } = await lintImport(folder, `import "${specifier}"`);
  expect(exitCode, all).toBe(0);
});

test.each([
  ["packages/protocol/src", 'import "@brimful/core"'],
  ["packages/core/src", 'import "@brimful/transcripts"'],
  ["packages/core/src", 'import "node:fs"'],
  ["packages/core/src", 'export * from "../../agent/src/host.ts"'],
  ["packages/transcripts/src", 'await import("@brimful/agent/supervisor")'],
  ["packages/transcripts/src", 'export type { Host } from "@brimful/agent"'],
  ["packages/transcripts/src", 'import "@brimful/sessions"'],
  ["packages/sessions/src", 'import "@brimful/agent/relay"'],
  ["packages/agent/src", 'import "@brimful/cli"'],
  ["packages/agent/src", 'import "../../../test/model-server/server.ts"'],
  ["apps/cli/src", 'import "../../pi/src/context.ts"'],
  ["apps/desktop/src/main", 'import "../renderer/store.ts"'],
  [RENDERER, 'import "@brimful/agent"'],
  [RENDERER, 'import "../main/window.ts"'],
  [RENDERER, 'import "electron"'],
  [RENDERER, 'import "node:path"'],
])("%s may not %s", async (folder, statement) => {
  const { exitCode, all } = await lintImport(folder, statement);
  expect(all).toMatch(/noRestrictedImports|noNodejsModules/);
  expect(exitCode).toBe(1);
});
