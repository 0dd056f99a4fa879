import { type Command, InvalidArgumentError } from "commander";

function parseCount(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError("It is a whole number, from 0.");
  return Number(text);
}

export function addTrimCommands(program: Command): void {
  program
    .command("trim")
    .description("copy a session without its old bulk, for the agent to resume")
    .option("--session <file|id>", "by default, the newest session of this folder")
    .option("--keep <count>", "how many of the latest tool outputs stay; by default, 5", parseCount)
    .option("--abandoned", "trim mid-turn, for a session whose agent is no longer running")
    .option("--dry-run", "show what would go, and write nothing")
    .option("--json", "print JSON")
    .action(async (options) => (await import("./trim-command.ts")).runTrim(options));

  program
    .command("show")
    .description("print an item that a trim removed")
    .argument("<session>", "a file or an id, as the stub gives it")
    .argument("<item>", "as the stub gives it")
    .action(async (session, item) => (await import("./show-command.ts")).runShow(session, item));
}
