import type { Body, Row } from "@brimful/protocol";
import type { Reading } from "../reading/reading.ts";
import { counted } from "../report/format.ts";
import { buildReport } from "../report/report.ts";
import { categoryRow, describeSize, displayBody, itemsIn, leavesOf, type Size, textsOf } from "./source.ts";

export interface PromptView {
  kind: "prompt";
  /** Null where nothing is known of the prompt. */
  size: Size | null;
  /** Null where the agent did not record its text. */
  length: { characters: number; lines: number } | null;
  sections: Row[];
  /** Null while it is collapsed. To expand it, ask for `prompt full`. */
  body: Body | null;
}

/** Some agents' sections carry the breaks between them, and some do not. */
function joinSections(texts: readonly string[]): string {
  return texts
    .map((text, at) => (at === texts.length - 1 || text.endsWith("\n") ? text : `${text}\n\n`))
    .join("");
}

export function promptView(reading: Reading, isExpanded: boolean): PromptView {
  const row = categoryRow(buildReport(reading), "systemPrompt");
  const items = itemsIn(reading, ({ category }) => category === "systemPrompt");
  const texts = textsOf(reading, items).filter((text) => text !== null);
  const text = texts.length > 0 ? joinSections(texts) : null;
  return {
    kind: "prompt",
    size: row ? { tokens: row.tokens, evidence: row.evidence } : null,
    length: text === null ? null : { characters: text.length, lines: text.trimEnd().split("\n").length },
    sections: leavesOf(row),
    body: isExpanded ? displayBody(text) : null,
  };
}

export function describePrompt({ size, length }: PromptView) {
  return {
    title: "System prompt",
    facts: [
      ...(length ? [counted(length.characters, "character")] : []),
      ...(size ? [describeSize([size])] : []),
      ...(length ? [counted(length.lines, "line")] : []),
    ],
    note: length
      ? "Rules files and skills are counted apart."
      : "The agent did not record its system prompt.",
  };
}
