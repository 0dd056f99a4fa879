import { paint, type Terminal } from "../terminal/style.ts";
import { textWidth } from "../terminal/width.ts";
import { type LineFigures, type Part, partGroups, SEPARATOR } from "./footer-parts.ts";
import { PART_NAMES, type PartName } from "./part-names.ts";
import { formatCacheCountdown } from "./wording.ts";

/** These are the last to make way in a narrow terminal, the first of them last of all. */
const HEADLINE: readonly PartName[] = ["compaction", "percent"];

/** Most useful first. */
const DETAILS: readonly PartName[] = [
  "cache",
  "size",
  "5h",
  "week",
  "model",
  "bar",
  "cost",
  "branch",
  "thinking",
  "speed",
  "tokens",
  "duration",
];

/** Where one of these does not fit, it does not take the less useful ones with it. */
const LONG: readonly PartName[] = ["cache", "model", "branch"];

export interface LineOptions {
  /** The parts to show, in this order. */
  parts?: readonly PartName[] | undefined;
  formatCache?: typeof formatCacheCountdown;
}

type GroupedPart = Part & { text: string; group: number };

function draw(parts: readonly GroupedPart[], hasColour: boolean): string {
  const hasSize = parts.some(({ name }) => name === "size");
  return parts
    .map(({ text, withoutSize = text, style, group }, index) => {
      const gap = group === parts[index - 1]?.group ? " " : paint(SEPARATOR, "dim", { hasColour });
      const shown = hasSize ? text : withoutSize;
      return (index > 0 ? gap : "") + (style ? paint(shown, style, { hasColour }) : shown);
    })
    .join("");
}

/** One line that fits the terminal. */
export function footerLine(
  figures: LineFigures,
  terminal: Terminal,
  now: number,
  { parts = PART_NAMES, formatCache = formatCacheCountdown }: LineOptions = {},
): string {
  const known = partGroups(figures, terminal.width, now, formatCache).flatMap((members, group) =>
    members.flatMap(({ text, ...part }) => (text ? { ...part, text, group } : [])),
  );
  const named = (names: readonly PartName[], among: readonly GroupedPart[]) =>
    names.flatMap((name) => among.filter((part) => part.name === name));
  const chosen = named(parts, known);
  const byUse = new Set([
    ...named(HEADLINE, chosen),
    ...chosen.filter((part) => part.isUrgent),
    ...named(DETAILS, chosen),
  ]);

  let kept: readonly GroupedPart[] = [];
  for (const part of byUse) {
    const more = named(parts, [...kept, part]);
    if (textWidth(draw(more, false)) <= terminal.width) kept = more;
    else if (!LONG.includes(part.name) && !part.isUrgent) break;
  }
  return draw(kept, terminal.hasColour);
}
