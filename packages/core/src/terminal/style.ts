import type { BreakdownKey } from "@brimful/protocol";
import type { FullnessLevel } from "../report/fullness.ts";

export interface Terminal {
  /** In columns. */
  width: number;
  hasColour: boolean;
  /** Whether a body's long lines must be broken here, as nothing else will. */
  foldsBodies?: boolean;
}

export type Style = BreakdownKey | FullnessLevel | "bold" | "dim";

/** The app's colours, as near as a 256-colour terminal has them. They read on light and on dark. */
const COLOURS: Record<BreakdownKey | FullnessLevel, number> = {
  systemPrompt: 245,
  tools: 99,
  rules: 35,
  skills: 178,
  mcp: 169,
  subagents: 33,
  conversation: 202,
  green: 35,
  amber: 178,
  orange: 202,
  red: 160,
};

export function paint(text: string, style: Style, { hasColour }: Pick<Terminal, "hasColour">): string {
  if (!hasColour || text === "") return text;
  if (style === "bold" || style === "dim") return `\x1b[${style === "bold" ? 1 : 2}m${text}\x1b[22m`;
  return `\x1b[38;5;${COLOURS[style]}m${text}\x1b[39m`;
}
