import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa, execaNode } from "execa";
import { BRIMFUL } from "../built.ts";
import type { ReceivedRequest } from "../model-server/server.ts";
import { installedScript } from "./installs.ts";
import type { Launch } from "./launch.ts";
import type { Sandbox } from "./sandbox.ts";

export interface Trimmed {
  sessionId: string;
  file: string;
  beforeTokens: number;
  afterTokens: number;
  resume: string[];
  cwd: string;
}

/** Puts `claude` and `codex` on the sandbox's PATH. Pi's set-up does the same for `pi`. */
export function linkPrograms({ bin }: Sandbox): void {
  const scope = join(import.meta.dirname, "installs/node_modules/@anthropic-ai");
  const native = readdirSync(scope).find((name) => name.startsWith("claude-agent-sdk-")) ?? "";
  symlinkSync(join(scope, native, "claude"), join(bin, "claude"));
  symlinkSync(installedScript("codex"), join(bin, "codex"));
}

export async function brimful({ env, cwd }: Launch, ...words: string[]): Promise<string> {
  return (await execaNode(BRIMFUL, words, { env, cwd, extendEnv: false })).stdout;
}

export const trim = async (launch: Launch, ...words: string[]): Promise<Trimmed> =>
  JSON.parse(await brimful(launch, "trim", "--json", ...words));

/** Runs an agent's command line for one prompt, without its terminal interface. */
export async function runOnce({ env, cwd }: Launch, [program = "", ...words]: string[], prompt: string) {
  const args =
    program === "codex"
      ? ["exec", "--skip-git-repo-check", "--sandbox", "danger-full-access", ...words, prompt]
      : [...(program === "claude" ? ["--permission-mode", "acceptEdits"] : []), ...words, "-p", prompt];
  await execa(program, args, { env, cwd, extendEnv: false, stdin: "ignore", timeout: 90_000 });
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** Every text in a request's conversation. */
export function sentText(request: ReceivedRequest | undefined): string {
  return stringsIn(request?.api === "messages" ? request.body.messages : request?.body.input).join("\n");
}
