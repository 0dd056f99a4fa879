import type { AgentFormat } from "./agent-format.ts";
import { claudeCode } from "./claude-code/format.ts";
import { codex } from "./codex/format.ts";
import { pi } from "./pi/format.ts";

export const FORMATS: readonly AgentFormat[] = [claudeCode, codex, pi];
