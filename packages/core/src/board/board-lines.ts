import { formatShortAge } from "../report/age.ts";
import { formatRoundTokens, formatShare } from "../report/format.ts";
import { freeTokens, fullnessLevel } from "../report/fullness.ts";
import { labelOf } from "../report/plain-text.ts";
import { styled } from "../terminal/phrases.ts";
import { paint, type Terminal } from "../terminal/style.ts";
import { type Cell, type Column, tableLines } from "../terminal/table.ts";
import type { BoardEntry, BoardFacts } from "./board.ts";

export interface BoardSession extends BoardFacts {
  agentLabel: string;
  title: string;
  folder: string;
}

const METER_COLUMNS = 6;

/** Narrower than this, the agent's and the folder's columns would leave no room for the title. */
const ROOMY = { agent: 80, folder: 110 };

/** The meter is full when compaction is due, and the percent is a share of the window. */
function meterCells({ session, progress }: BoardEntry<BoardSession>, terminal: Terminal): Cell[] {
  const { fullness } = session;
  if (progress === null || fullness === null) return ["", "?", ""];
  const filled = "━".repeat(
    Math.min(METER_COLUMNS, Math.max(1, Math.floor(progress * METER_COLUMNS + 0.25))),
  );
  const rest = (terminal.hasColour ? "─" : "·").repeat(METER_COLUMNS - filled.length);
  const level = fullnessLevel(fullness);
  const free = freeTokens(fullness);
  const about = fullness.isAssumed ? "~" : "";
  return [
    { text: filled + rest, paint: () => paint(filled, level, terminal) + paint(rest, "dim", terminal) },
    formatShare(fullness.used, fullness.size),
    free === 0 ? styled(`${about}due`, "red", terminal) : about + formatRoundTokens(free),
  ];
}

/** Some agents' ids start with the time, so the first eight characters may not tell them apart. */
function idLength(entries: readonly BoardEntry<BoardSession>[]): number {
  const ids = entries.flatMap((entry) => [entry, ...entry.subagents]).map(({ session }) => session.id);
  const distinct = (length?: number) => new Set(ids.map((id) => id.slice(0, length))).size;
  return [8, 13, 18].find((length) => distinct(length) === distinct()) ?? 36;
}

export function boardLines(board: readonly BoardEntry<BoardSession>[], now: number, terminal: Terminal) {
  const dim = (text: string) => styled(text, "dim", terminal);
  const length = idLength(board);
  const fitted = <T>(meter: T[], title: T, agent: T, age: T, id: T, folder: T) => [
    ...meter,
    title,
    ...(terminal.width >= ROOMY.agent ? [agent] : []),
    age,
    id,
    ...(terminal.width >= ROOMY.folder ? [folder] : []),
  ];
  const cellsOf = (entry: BoardEntry<BoardSession>, indent: string) => {
    const { title, agentLabel, updatedAt, id, folder } = entry.session;
    const facts = [
      dim(agentLabel),
      dim(formatShortAge(now - updatedAt)),
      dim(labelOf(id).slice(0, length)),
    ] as const;
    return fitted(meterCells(entry, terminal), indent + labelOf(title), ...facts, dim(labelOf(folder)));
  };
  const active = board.filter((entry) => entry.isActive);
  const earlier = board.slice(active.length);
  const sections = Object.entries({ Active: active, Earlier: earlier }).filter(
    ([, entries]) => entries.length > 0,
  );
  const rows = sections.flatMap(([name, entries], at) => [
    ...(at === 0 ? [] : [[]]),
    fitted(
      [styled(name, "bold", terminal), dim("Full"), dim("Free")],
      dim("Title"),
      dim("Agent"),
      dim("Age"),
      dim("ID"),
      dim("Folder"),
    ),
    ...entries.flatMap((entry) => [
      cellsOf(entry, ""),
      ...entry.subagents.map((each) => cellsOf(each, "└ ")),
    ]),
  ]);
  const right = { isRight: true };
  const columns = fitted<Column>(
    [{}, right, right],
    { shrinks: true },
    {},
    right,
    {},
    { shrinks: true, keepsEnd: true },
  );
  return tableLines(rows, columns, terminal.width);
}
