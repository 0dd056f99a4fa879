// Runs before every test file, so that no test can meet the real home folder, agent data or keys.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";

const PERSONAL = /^(ANTHROPIC|CLAUDE|CODEX|OPENAI|PI_|XDG_\w+_HOME$)|(_API_KEY|_AUTH_TOKEN)$/i;

for (const name of Object.keys(process.env)) {
  if (PERSONAL.test(name)) delete process.env[name];
}

const home = realpathSync(mkdtempSync(join(tmpdir(), "brimful-home-")));
Object.assign(process.env, {
  HOME: home,
  USERPROFILE: home,
  APPDATA: join(home, "AppData", "Roaming"),
  LOCALAPPDATA: join(home, "AppData", "Local"),
});

// Importing Electron's package would otherwise download its binary.
if (process.env.BRIMFUL_E2E !== "electron") process.env.ELECTRON_OVERRIDE_DIST_PATH = home;

afterAll(() => rmSync(home, { recursive: true, force: true, maxRetries: 3 }));
