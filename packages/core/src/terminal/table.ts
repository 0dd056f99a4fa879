import { sumOf } from "../ledger/apportion.ts";
import { textWidth } from "./width.ts";

export interface Column {
  isRight?: boolean;
  /** Is cut where the table would not fit otherwise. */
  shrinks?: boolean;
  /** Is cut at its start, as suits a path. */
  keepsEnd?: boolean;
}

/** Text, and optionally what to wrap it in once it has been cut to size. */
export type Cell = string | { text: string; paint(text: string): string };

const GAP = "  ";
const NARROWEST = 8;

const textOf = (cell: Cell) => (typeof cell === "string" ? cell : cell.text);

export function fitText(text: string, width: number, keepsEnd = false): string {
  if (textWidth(text) <= width) return text;
  const characters = keepsEnd ? [...text].reverse() : [...text];
  let used = 1;
  let kept = 0;
  for (const character of characters) {
    used += textWidth(character);
    if (used > width) break;
    kept++;
  }
  const part = characters.slice(0, kept);
  return keepsEnd ? `…${part.reverse().join("")}` : `${part.join("")}…`;
}

/** Breaks a sentence between words. */
export function wrapText(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && textWidth(longer) <= width) lines[lines.length - 1] = longer;
    else lines.push(fitText(word, width));
  }
  return lines;
}

/** Breaks a line of a body at the edge, after a space where there is one, and loses none of it. */
export function foldLine(line: string, width: number): string[] {
  const lines: string[] = [];
  let current = "";
  let used = 0;
  for (const word of line.replaceAll("\t", "    ").split(/(?<= )/)) {
    for (const piece of textWidth(word) > width ? word : [word]) {
      if (used > 0 && used + textWidth(piece.trimEnd()) > width) {
        lines.push(current.trimEnd());
        [current, used] = ["", 0];
      }
      current += piece;
      used += textWidth(piece);
    }
  }
  return [...lines, current.trimEnd()];
}

function widthsOf(rows: readonly Cell[][], columns: readonly Column[], width: number): number[] {
  const widths = columns.map((_, at) =>
    rows.reduce((most, row) => Math.max(most, textWidth(textOf(row[at] ?? ""))), 0),
  );
  for (let excess = sumOf(widths, Number) + GAP.length * (columns.length - 1) - width; excess > 0; excess--) {
    const shrinkable = widths.map((own, at) => (columns[at]?.shrinks ? own : 0));
    const widest = Math.max(...shrinkable);
    if (widest <= NARROWEST) break;
    widths[shrinkable.lastIndexOf(widest)] = widest - 1;
  }
  // What still does not fit is left off at the right.
  while (widths.length > 1 && sumOf(widths, Number) + GAP.length * (widths.length - 1) > width) widths.pop();
  return widths.map((own) => Math.min(own, width));
}

export function tableLines(rows: readonly Cell[][], columns: readonly Column[], width: number): string[] {
  const widths = widthsOf(rows, columns, width);
  return rows.map((row) => {
    const cells = widths.map((own, at) => {
      const cell = row[at] ?? "";
      const text = fitText(textOf(cell), own, columns[at]?.keepsEnd);
      const shown = typeof cell === "string" ? text : cell.paint(text);
      const padding = " ".repeat(Math.max(0, own - textWidth(text)));
      return columns[at]?.isRight ? padding + shown : shown + padding;
    });
    return cells.join(GAP).trimEnd();
  });
}
