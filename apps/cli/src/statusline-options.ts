import { PART_NAMES, PART_SETS, type PartName } from "@brimful/core/footer";
import { type Command, InvalidArgumentError } from "commander";

const CHOICES = [...PART_SETS.keys(), ...PART_NAMES].join(", ");

function parseParts(text: string): PartName[] {
  const parts = text.split(",").flatMap((word) => {
    const name = word.trim();
    const named = PART_SETS.get(name) ?? PART_NAMES.find((part) => part === name);
    if (!named) throw new InvalidArgumentError(`The parts are ${CHOICES}.`);
    return named;
  });
  return [...new Set(parts)];
}

export function addStatuslineCommand(program: Command): void {
  program
    .command("statusline")
    .description("print the footer for Claude Code's statusLine setting")
    .option("--parts <a,b,...>", `only these, in this order: ${CHOICES}`, parseParts)
    .action(async (options) => (await import("./statusline-command.ts")).runStatusline(options));
}
