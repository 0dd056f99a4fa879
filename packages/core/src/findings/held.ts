import type { FindingPart } from "@brimful/protocol";
import { type FileRead, type HeldFile, heldFiles } from "../files/files.ts";
import type { Reading } from "../reading/reading.ts";
import { counted } from "../report/format.ts";
import { abbreviateHome } from "../report/short-paths.ts";
import { type Draft, tokensIn, worthShowing } from "./draft.ts";

/** By item: the tokens that a finding has taken. */
type Claimed = Map<number, number>;

function staleNote({ isStale, reads }: HeldFile): string {
  const old = reads.filter((read) => read.isStale).length;
  return isStale && old === 1
    ? "changed since"
    : `${counted(old, "old read")}${isStale ? "" : ", and a newer one"}`;
}

const READ_KINDS = [
  {
    kind: "stale-read",
    title: (count: number) =>
      `${counted(count, "file")} changed since ${count === 1 ? "it was" : "they were"} read`,
    tokensOf: (read: FileRead) => (read.isStale ? read.tokens : 0),
    noteOf: staleNote,
  },
  {
    kind: "duplicate-read",
    title: (count: number) => `${counted(count, "file")} held more than once`,
    tokensOf: (read: FileRead) => read.repeatedTokens,
    noteOf: ({ copies }: HeldFile) => `up to ${copies} copies`,
  },
] as const;

/** Any long session holds a few old reads. They are a finding from this share of the context. */
const LEAST_SHARE = 0.02;

function readDrafts(files: readonly HeldFile[], claimed: Claimed, used: number): Draft[] {
  return READ_KINDS.map(({ kind, title, tokensOf, noteOf }) => {
    const candidates = files.map((file) => {
      const reads = file.reads
        .map((read) => ({ ...read, tokens: tokensOf(read) }))
        .filter((read) => read.tokens > 0);
      return { file, reads, tokens: tokensIn(reads) };
    });
    const parts = worthShowing(kind, candidates, used * LEAST_SHARE).map(
      ({ file, reads, tokens }): FindingPart => {
        for (const read of reads) claimed.set(read.item, (claimed.get(read.item) ?? 0) + read.tokens);
        const items = [...new Set(reads.map((read) => read.item))];
        return { label: "File", excerpt: file.name, tokens, items, note: noteOf(file) };
      },
    );
    return { kind, title: title(parts.length), parts };
  });
}

function outputDraft({ snapshot, home }: Reading, files: readonly HeldFile[], claimed: Claimed): Draft {
  const outputs = snapshot.holdings
    // The output of a hook, or of a command that the user ran, is injected.
    .filter(({ category }) => category === "toolOutput" || category === "injected")
    .map(({ item, tokens }) => ({ item, tokens: tokens - (claimed.get(item.id) ?? 0) }));
  const large = worthShowing("large-output", outputs);
  const filesRead = large.some(({ item }) => item.kind === "read") ? files : [];
  const names = new Map(filesRead.flatMap(({ name, reads }) => reads.map((read) => [read.item, name])));
  const parts = large.map(({ item, tokens }): FindingPart => {
    const label = item.group ?? "Tool output";
    const excerpt = (item.kind === "read" && names.get(item.id)) || abbreviateHome(item.label, home);
    return { label, excerpt, tokens, items: [item.id], note: label };
  });
  return { kind: "large-output", title: counted(parts.length, "large output"), parts };
}

function rulesDraft({ snapshot, home }: Reading): Draft {
  const rules = snapshot.holdings.filter(({ category }) => category === "rules");
  const parts = worthShowing("large-rules", rules).map(({ item, tokens }): FindingPart => {
    return {
      label: abbreviateHome(item.label, home),
      tokens,
      items: [item.id],
      note: "sent with every request",
    };
  });
  return { kind: "large-rules", title: counted(parts.length, "large rules file"), parts };
}

/** A read is stale or a copy, never both, and an output is large only by what those two leave of it. */
export function heldDrafts(reading: Reading): Draft[] {
  const files = heldFiles(reading);
  const claimed: Claimed = new Map();
  const reads = readDrafts(files, claimed, reading.snapshot.holdings.total);
  return [...reads, outputDraft(reading, files, claimed), rulesDraft(reading)];
}
