import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { ContextReport } from "@brimful/protocol";
import { temporaryFolder } from "@brimful/sessions/testing";
import { onTestFinished } from "vitest";
import { type AcpClient, startAcpClient } from "../agents/acp-client.ts";
import { type FakeScript, fakeAgentCommand } from "./fake-script.ts";
import { answerTo, throughRelay } from "./through-relay.ts";

/** The fake agent behind the built relay, with a client that lasts as long as the test. */
export async function startFake(script: FakeScript, home = temporaryFolder()) {
  const log = join(home, "received.jsonl");
  const [command = "", ...args] = fakeAgentCommand(home, { ...script, log });
  const client = await startAcpClient(throughRelay({ command, args, cwd: home, env: { HOME: home } }));
  onTestFinished(client.close);
  return { client, agentReceived: () => readFileSync(log, "utf8") };
}

export function setWindow(home: string, key: string, tokens: number): void {
  mkdirSync(join(home, ".config/brimful"), { recursive: true });
  const settings = { version: 1, windows: { [key]: tokens } };
  writeFileSync(join(home, ".config/brimful/settings.json"), JSON.stringify(settings));
}

export async function reportOf(client: AcpClient, sessionId: string): Promise<ContextReport> {
  return JSON.parse((await answerTo(client, sessionId, "/context json")).replace(/^```.*$/gm, ""));
}
