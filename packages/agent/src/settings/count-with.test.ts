import { mkdtempSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { changeSettings, readSettings } from "./settings.ts";

test("counting is off until the user names a service", async () => {
  const env = { XDG_CONFIG_HOME: mkdtempSync(join(homedir(), "config-")) };
  expect(readSettings(env).settings.countWith).toBe("off");
  await changeSettings(env, (settings) => {
    settings.countWith = "step";
  });
  expect(readSettings(env)).toMatchObject({ settings: { countWith: "step" }, problem: null });
});
