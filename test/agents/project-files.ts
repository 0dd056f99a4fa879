import { join } from "node:path";
import { agentsNode } from "./installs.ts";
import { prose } from "./prose.ts";

export const RULES = `# Orchard rules\n\n${prose("rule book", 70)}\n`;

export const SKILL_NAMES = ["pruning", "grafting", "pressing", "storing", "spraying"];

/** For Claude Code's and Codex's subagent, which is named `surveyor`. */
export const SUBAGENT = {
  description: prose("surveyor's card", 40).replaceAll("\n", " "),
  instructions: prose("survey plan", 20),
};

/** Several skills, because agents cap each description at about 1,000 characters. */
export function skillFiles(folder: string): Record<string, string> {
  return Object.fromEntries(
    SKILL_NAMES.map((name) => {
      const description = prose(`${name} guide`, 10).replaceAll("\n", " ");
      const text = `---\nname: ${name}\ndescription: ${description}\n---\n\n${prose(`${name} steps`, 50)}\n`;
      return [`${folder}/${name}/SKILL.md`, text];
    }),
  );
}

export function mcpServerCommand() {
  return { command: agentsNode(), args: [join(import.meta.dirname, "mcp-server.ts")] };
}
