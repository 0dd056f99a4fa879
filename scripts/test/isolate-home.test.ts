import { readdirSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { expect, test } from "vitest";

test("a test gets an empty home folder and no agent's folder", () => {
  expect(homedir()).not.toBe(userInfo().homedir);
  expect(readdirSync(homedir())).toEqual([]);
  for (const name of ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "PI_CODING_AGENT_DIR"]) {
    expect(process.env[name]).toBeUndefined();
  }
});
