import type { Command } from "commander";

export function addContextCommand(program: Command): void {
  program
    .command("context")
    .description("show what fills a session's context")
    .argument("[subcommand...]", '"brimful context help" lists them')
    .option("--session <file|id>", "by default, the newest session of this folder")
    .option("--json", "print the report as JSON that is safe to share")
    .action(async (words, options) => (await import("./context-command.ts")).runContext(options, words));
}
