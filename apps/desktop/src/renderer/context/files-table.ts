import { counted, formatShare, formatTokens, sumOf } from "@brimful/core";
import type { FilesView } from "@brimful/core/commands";
import type { FileRead, HeldFile } from "@brimful/core/files";
import type { TableRow } from "./table-rows.ts";
import type { ViewTable } from "./view-tables.ts";

function describeLines({ lines }: FileRead): string {
  const ranges = lines.map(([from, to]) =>
    from < 0 ? `last ${-from}` : from === to ? from : `${from}–${to}`,
  );
  return ranges.length === 0 ? "One read" : `Lines ${ranges.join(", ")}`;
}

function describeState({ isStale, staleTokens, repeatedTokens }: HeldFile): string {
  if (isStale) return "stale";
  return Object.entries({ stale: staleTokens, repeated: repeatedTokens })
    .flatMap(([state, tokens]) => (tokens > 0 ? `${formatTokens(tokens)} ${state}` : []))
    .join(", ");
}

function fileRow(file: HeldFile): TableRow {
  const { path, name, tokens, copies, reads } = file;
  const children = reads.map(
    (read, index): TableRow => ({
      id: `${path} ${index}`,
      label: describeLines(read),
      detail: read.tool,
      tag: read.isStale ? "stale" : read.repeatedTokens > 0 ? "repeated later" : "",
      isMinor: true,
      tokens: read.tokens,
      evidence: "estimated",
      target: { item: read.item },
    }),
  );
  const counts = `${counted(reads.length, "read")} · ${counted(copies, "copy", "copies")}`;
  return {
    id: path,
    label: name,
    isCode: true,
    detail: counts,
    tag: describeState(file),
    tokens,
    evidence: "estimated",
    ...(reads.length > 1 && { children, isFolded: true }),
    ...(reads[0] && { target: { item: reads[0].item } }),
  };
}

export function filesTable({ data: { files, usedTokens } }: FilesView): ViewTable {
  if (files.length === 0)
    return { title: "Files", facts: [], rows: [], note: "The context holds no file that a tool read." };
  const tokens = sumOf(files, (file) => file.tokens);
  return {
    title: counted(files.length, "file"),
    facts: [`~${formatTokens(tokens)} tokens`, `${formatShare(tokens, usedTokens)} of the context`],
    detailHeading: "Held as",
    rows: files.map(fileRow),
    note: null,
  };
}
