import type { Body } from "@brimful/protocol";
import { bodyNote } from "../commands/source.ts";
import type { ItemSummary } from "../report/item-summary.ts";
import { paint, type Style, type Terminal } from "./style.ts";
import { type Cell, foldLine, wrapText } from "./table.ts";

/** How the user calls the command, for help and hints, unless a surface says otherwise. */
export const SLASH_COMMAND = "/context";

/** Paragraphs with a blank line between them. Empty ones are left out. */
export const spaced = (...paragraphs: string[][]) =>
  paragraphs.filter((lines) => lines.length > 0).flatMap((lines, at) => (at === 0 ? lines : ["", ...lines]));

export function itemName({ label, excerpt }: ItemSummary): string {
  return !excerpt || excerpt === label ? label : `${label}: ${excerpt}`;
}

export function styled(text: string, style: Style, terminal: Terminal): Cell {
  return { text, paint: (cut) => paint(cut, style, terminal) };
}

export function noteLines(note: string, terminal: Terminal): string[] {
  return wrapText(note, terminal.width).map((line) => paint(line, "dim", terminal));
}

/** A title in bold, and facts after it. */
export function headingLines(title: string, facts: readonly string[], terminal: Terminal): string[] {
  const lines = foldLine([title, ...facts].join(" · "), terminal.width);
  return lines.map((line) => line.replace(title, () => paint(title, "bold", terminal)));
}

export function bodyLines(body: Body, terminal: Terminal): string[] {
  const whole = body.text ? body.text.trimEnd().split("\n") : [];
  const lines = terminal.foldsBodies ? whole.flatMap((line) => foldLine(line, terminal.width)) : whole;
  const note = bodyNote(body);
  return spaced(lines, note === null ? [] : noteLines(note, terminal));
}
