import { counted } from "@brimful/core";
import type { FilesView } from "@brimful/core/commands";
import { describeFiles, describeWaste, type FileRead, type HeldFile, NO_FILES } from "@brimful/core/files";
import type { TableRow } from "./table-rows.ts";
import type { ViewTable } from "./view-tables.ts";

function describeLines({ lines }: FileRead): string {
  const ranges = lines.map(([from, to]) =>
    from < 0 ? `last ${-from}` : from === to ? from : `${from}–${to}`,
  );
  return ranges.length === 0 ? "One read" : `Lines ${ranges.join(", ")}`;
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
    tag: describeWaste(file),
    tokens,
    evidence: "estimated",
    ...(reads.length > 1 && { children, isFolded: true }),
    ...(reads[0] && { target: { item: reads[0].item } }),
  };
}

export function filesTable({ data: { files, usedTokens } }: FilesView): ViewTable {
  if (files.length === 0) return { title: "Files", facts: [], rows: [], note: NO_FILES };
  return {
    ...describeFiles(files, usedTokens),
    detailHeading: "Held as",
    rows: files.map(fileRow),
    note: null,
  };
}
