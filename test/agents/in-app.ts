import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { startSession } from "../browser/driven-parts.ts";
import type { Start } from "../browser/fixture.ts";
import type { ToolCall } from "../model-server/reply.ts";
import { setUpClaude } from "./claude.ts";
import { setUpCodex } from "./codex.ts";
import { installedScript } from "./installs.ts";
import type { Launch } from "./launch.ts";
import { setUpPi } from "./pi.ts";
import type { Sandbox } from "./sandbox.ts";
import { createStage } from "./stage.ts";

/** A real agent as the app drives it, with the permission settings that it is installed with. */
export interface Agent {
  name: string;
  adapter: Parameters<typeof installedScript>[0];
  /** The name of the process that the adapter starts. */
  inner: string;
  setUp(sandbox: Sandbox, url: string): Launch;
  read(project: string): ToolCall;
}

export const CLAUDE: Agent = {
  name: "Claude Code",
  adapter: "claude-agent-acp",
  inner: "claude",
  setUp: (sandbox, url) => setUpClaude(sandbox, url, { isStock: true }),
  read: (project) => ({ name: "Read", input: { file_path: join(project, "harvest.txt") } }),
};
export const CODEX: Agent = {
  name: "Codex",
  adapter: "codex-acp",
  inner: "codex",
  setUp: (sandbox, url) => setUpCodex(sandbox, url, { isStock: true }),
  read: () => ({ name: "exec", code: 'text(await tools.exec_command({ cmd: "cat harvest.txt" }))' }),
};
export const PI: Agent = {
  name: "Pi",
  adapter: "pi-acp",
  inner: "pi",
  setUp: (sandbox, url) => setUpPi(sandbox, url, { mode: "acp" }),
  read: () => ({ name: "read", input: { path: "harvest.txt" } }),
};

/** The adapter is on PATH, as after `npm install -g`, so the app finds it by its preset. */
export async function install(agent: Agent) {
  const { sandbox, server } = await createStage();
  const launch = agent.setUp(sandbox, server.url);
  symlinkSync(installedScript(agent.adapter), join(sandbox.bin, agent.adapter));
  const open = (start: Start) => start({ cwd: sandbox.project, env: launch.env });
  const lastRequest = () => JSON.stringify(server.mainRequests().at(-1)?.body);
  return { sandbox, server, launch, open, lastRequest };
}

export async function startNew(agent: Agent, start: Start) {
  const installed = await install(agent);
  const launched = await installed.open(start);
  await startSession(launched.page, agent.name);
  return { ...installed, ...launched };
}

export async function adapterPid(agent: Agent, agentProcessId: number): Promise<number> {
  return Number((await execa`pgrep -n -P ${agentProcessId} -f ${agent.adapter}`).stdout);
}

export async function innerPid(agent: Agent, agentProcessId: number): Promise<number> {
  return Number(
    (await execa`pgrep -o -P ${await adapterPid(agent, agentProcessId)} -x ${agent.inner}`).stdout,
  );
}
