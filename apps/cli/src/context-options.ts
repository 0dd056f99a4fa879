import { COUNT_SERVICES } from "@brimful/protocol";
import { type Command, InvalidArgumentError, Option } from "commander";

function parseRequest(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Requests are numbered from 1.");
  return Number(text);
}

export function addContextCommand(program: Command): void {
  program
    .command("context")
    .description("show what fills a session's context")
    .argument("[subcommand...]", '"brimful context help" lists them')
    .option("--session <file|id>", "by default, the newest session of this folder")
    .option("--at <request>", "the context as that request sent it", parseRequest)
    .option("--json", "print JSON, which is safe to share without --full")
    .option("--full", "leave nothing out, message text included")
    .addOption(
      new Option("--count-with <service>", "upload the context to count its tokens").choices(COUNT_SERVICES),
    )
    .action(async (words, options) => (await import("./context-command.ts")).runContext(options, words));
}
