import { counted } from "@brimful/core";
import { type BoardEntry, type BoardSession, boardLines } from "@brimful/core/board";
import { printLines, terminal } from "./output.ts";

/** On a terminal, more earlier sessions than this would push the active ones off the screen. */
const MOST_EARLIER = 15;

export function printBoard(board: readonly BoardEntry<BoardSession>[], now: number): void {
  const most = process.stdout.isTTY ? MOST_EARLIER : board.length;
  const hidden = board.filter(({ isActive }) => !isActive).length - most;
  const more = `${counted(hidden, "older session")} not shown. Piped output and --json have them all.`;
  printLines([...boardLines(board, now, terminal(), most), ...(hidden > 0 ? ["", more] : [])]);
}
