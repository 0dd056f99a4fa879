import { join } from "node:path";
import { writeFiles } from "@brimful/sessions/testing";
import { expect } from "vitest";
import { test } from "../count-server/fixture.ts";
import { setUpPi } from "./pi.ts";
import { EXTENSIONS, startPiWithCommands } from "./pi-extensions.ts";
import { createStage } from "./stage.ts";

test("Pi's /context counts once countWith is set, and says why when it cannot", async ({ server }) => {
  const stage = await createStage();
  const launch = setUpPi(stage.sandbox, stage.server.url, { extensions: EXTENSIONS });
  const config = join(stage.sandbox.home, "settings");
  const pi = startPiWithCommands({
    ...launch,
    env: { ...launch.env, ...server.env, XDG_CONFIG_HOME: config },
  });
  expect(await pi.run("/context")).toContain("· estimated");
  expect(server.paths).toEqual([]);

  writeFiles(config, { "brimful/settings.json": '{"version": 1, "countWith": "step"}' });
  expect(await pi.run("/context")).toMatch(new RegExp(`^Counting uploads .* to ${server.host}\\.$`));
  expect(await pi.run("/context")).toContain(`token-count API\nCounted by ${server.host}`);
  expect(JSON.stringify(server.requests)).toContain("Orchard rules");

  server.fail = () => ({ status: 500 });
  writeFiles(config, { "brimful/settings.json": '{"version": 1, "countWith": "anthropic"}' });
  await pi.run("/context");
  expect(await pi.run("/context")).toMatch(/· estimated\nEstimated, as .*500/);
});
