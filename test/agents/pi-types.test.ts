import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";

const root = resolve(import.meta.dirname, "../..");

const CHECK = `
import { type ExtensionAPI, type ExtensionCommandContext, type ExtensionFactory, SessionManager } from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";
import type { CommandContext, Pi, SessionFiles, TuiLibrary } from ${JSON.stringify(join(root, "apps/pi/src/host.ts"))};

export const api = (pi: ExtensionAPI): Pi => pi;
export const context = (ctx: ExtensionCommandContext): CommandContext => ctx;
export const factory = (extension: (pi: Pi) => void): ExtensionFactory => extension;
export const files: SessionFiles = SessionManager;
export const library: TuiLibrary = tui;
export const folder = (manager: SessionManager): Required<CommandContext["sessionManager"]> => manager;
export const optional = (pi: ExtensionAPI): Required<Pi> => pi;
// @ts-expect-error This would pass if Pi's types had not been found.
export const wrong = (pi: ExtensionAPI): CommandContext => pi;
`;

test("Pi's own types fit the interfaces that the extensions declare for it", async () => {
  // Inside the installs, so that Pi's packages resolve.
  const folder = mkdtempSync(join(import.meta.dirname, "installs/node_modules/.types-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const config = {
    extends: join(root, "tsconfig.base.json"),
    compilerOptions: { types: ["node"] },
    files: ["check.ts"],
  };
  writeFileSync(join(folder, "check.ts"), CHECK);
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
  const tsc = await execa({ preferLocal: true, reject: false })`tsc --project ${folder}`;
  expect(tsc).toMatchObject({ stdout: "", exitCode: 0 });
});
