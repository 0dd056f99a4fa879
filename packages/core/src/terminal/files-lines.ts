import type { FilesView } from "../commands/analysis-views.ts";
import { describeFiles, describeWaste, NO_FILES } from "../files/wording.ts";
import { formatTokens } from "../report/format.ts";
import { headingLines, noteLines, spaced, styled } from "./phrases.ts";
import type { Terminal } from "./style.ts";
import { tableLines, wrapText } from "./table.ts";

const MOST_FILES = 20;

export function filesLines({ data, isFull }: FilesView, terminal: Terminal, command: string): string[] {
  const { files, usedTokens } = data;
  if (files.length === 0) return wrapText(NO_FILES, terminal.width);
  const shown = isFull ? files : files.slice(0, MOST_FILES);
  const header = ["Tokens", "File", "Reads", "Copies", ""].map((name) => styled(name, "dim", terminal));
  const cells = shown.map((file) => [
    `~${formatTokens(file.tokens)}`,
    file.name,
    String(file.reads.length),
    String(file.copies),
    styled(describeWaste(file), "amber", terminal),
  ]);
  const columns = [
    { isRight: true },
    { shrinks: true, keepsEnd: true },
    { isRight: true },
    { isRight: true },
    {},
  ];
  const { title, facts } = describeFiles(files, usedTokens);
  return spaced(
    headingLines(title, facts, terminal),
    tableLines([header, ...cells], columns, terminal.width),
    isFull || files.length <= MOST_FILES
      ? []
      : noteLines(`"${command} files full" lists the other ${files.length - MOST_FILES}.`, terminal),
  );
}
