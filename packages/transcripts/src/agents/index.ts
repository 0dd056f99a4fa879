import type { Agent } from "../agent.ts";
import { claudeCode } from "./claude-code/agent.ts";
import { codex } from "./codex/agent.ts";
import { pi } from "./pi/agent.ts";

export const AGENTS: readonly Agent[] = [claudeCode, codex, pi];
