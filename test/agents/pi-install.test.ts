import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { temporaryFolder } from "@brimful/sessions/testing";
import sirv from "sirv";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import "../../scripts/test/isolate-home.ts";
import { freshClone, runIn } from "../install/outside.ts";
import type { Launch } from "./launch.ts";
import { setUpPi } from "./pi.ts";
import { startPiWithCommands } from "./pi-extensions.ts";
import { createStage } from "./stage.ts";
import { startTerminal } from "./terminal.ts";

const INSTALL_MS = 600_000;

let clone: string;
let unpacked: string;

beforeAll(async () => {
  clone = await freshClone();
  unpacked = temporaryFolder();
  await runIn(clone)`npm pack --pack-destination ${unpacked}`;
  await runIn(unpacked)`tar -xzf ${readdirSync(unpacked)} --strip-components=1`;
}, INSTALL_MS);

/** Resolves to a launch of Pi's terminal interface, with the package installed. */
async function install(source: string): Promise<Launch> {
  const { sandbox, server } = await createStage();
  const launch = setUpPi(sandbox, server.url, { mode: "terminal", model: "gpt-5.5" });
  const env = {
    PI_CODING_AGENT_DIR: launch.env.PI_CODING_AGENT_DIR as string,
    PI_SKIP_VERSION_CHECK: "1",
    PI_TELEMETRY: "0",
  };
  // With npm on the PATH, which Pi runs for a git source.
  await runIn(launch.cwd)({ env })(launch.command, [...launch.args, "install", source]);
  return launch;
}

async function expectAllThreeToWork(launch: Launch) {
  const pi = startTerminal(launch, 140);
  await pi.waitFor(/~\dK\/200K/);
  await pi.submit("Hi");
  await pi.waitFor("at list prices");
  await pi.submit("/context");
  await pi.waitFor("gpt-5.5 · 1 request");
  await pi.escape();
  await pi.submit("/cd ~");
  await pi.waitFor("Started a session in ~");
}

test("from the unpacked tarball, with nothing installed, all three extensions work", async () => {
  const launch = await install(unpacked);
  expect(existsSync(join(unpacked, "node_modules"))).toBe(false);
  await expectAllThreeToWork(launch);
});

test.each([
  ["context", ["context"]],
  ["cd", ["cd", "pwd"]],
  ["footer", []],
])("the %s extension can be enabled alone", async (name, expected) => {
  const launch = await install(unpacked);
  const file = join(launch.env.PI_CODING_AGENT_DIR as string, "settings.json");
  const packages = [{ source: unpacked, extensions: [`dist/pi-${name}.js`] }];
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, "utf8")), packages }));

  const rpc = startPiWithCommands({ ...launch, args: [...launch.args, "--mode", "rpc"] });
  const { commands } = await rpc.request<{ commands: { name: string }[] }>("get_commands");
  expect(commands.map(({ name }) => name).filter((name) => ["context", "cd", "pwd"].includes(name))).toEqual(
    expected,
  );
  await startTerminal(launch).waitFor(name === "footer" ? /~\dK\/200K/ : /%\/200k/);
});

test("from a git server, Pi builds the package and installs no copy of itself", {
  timeout: INSTALL_MS,
}, async () => {
  const served = temporaryFolder();
  await runIn(served)`git clone --bare ${clone} team/brimful.git`;
  await runIn(served)`git -C team/brimful.git update-server-info`;
  const server = createServer(sirv(served, { dev: true }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());

  const launch = await install(`http://127.0.0.1:${(server.address() as AddressInfo).port}/team/brimful.git`);
  const checkout = join(launch.env.PI_CODING_AGENT_DIR as string, "git/127.0.0.1/team/brimful");
  expect(existsSync(join(checkout, "dist/pi-context.js"))).toBe(true);
  expect(existsSync(join(checkout, "node_modules/@earendil-works"))).toBe(false);
  await expectAllThreeToWork(launch);
});
