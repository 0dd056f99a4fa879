import { type View, viewLines } from "@brimful/core/commands";
import { printLines, terminal } from "./output.ts";

export function printView(view: View, stream: NodeJS.WriteStream): void {
  printLines(viewLines(view, terminal(stream), "brimful context"), stream);
}
