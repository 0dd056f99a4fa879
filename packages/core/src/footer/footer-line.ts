import { formatRoundTokens, formatShare } from "../report/format.ts";
import { freeTokens, fullnessLevel, fullnessOf } from "../report/fullness.ts";
import { describeRoom } from "../report/wording.ts";
import { paint, type Style, type Terminal } from "../terminal/style.ts";
import { textWidth } from "../terminal/width.ts";
import type { Footer } from "./footer.ts";
import {
  formatCacheCountdown,
  formatCost,
  formatDuration,
  formatSpeed,
  formatTotals,
  LIST_PRICE_NOTE,
} from "./wording.ts";

/** Least useful first: the order in which parts make way. */
const DROP_ORDER = [
  "duration",
  "totals",
  "speed",
  "bar",
  "thinking",
  "branch",
  "cost",
  "model",
  "size",
  "cache",
  "percent",
  "room",
] as const;

interface Part {
  name: (typeof DROP_ORDER)[number];
  /** Null for a figure that is unknown. */
  text: string | null;
  style?: Style;
}

const BAR_CELLS = 10;
const SEPARATOR = " · ";
const PERCENT_COLUMNS = `100%${SEPARATOR}`.length;

function contextParts({ context }: Footer): Part[] {
  if (context === null) return [];
  const { usedTokens, limits } = context;
  const windowTokens = limits.window.tokens;
  const used = `${context.isEstimate ? "~" : ""}${formatRoundTokens(usedTokens)}`;
  if (windowTokens === null) return [{ name: "percent", text: `${used} tokens` }];
  const fullness = fullnessOf(usedTokens, limits);
  const style = fullnessLevel(fullness);
  const filled = Math.min(BAR_CELLS, Math.ceil((usedTokens / windowTokens) * BAR_CELLS - 0.5));
  const size = `${used}/${formatRoundTokens(windowTokens)}${limits.window.source === "assumed" ? " assumed" : ""}`;
  return [
    { name: "bar", text: "━".repeat(Math.max(filled, Math.sign(usedTokens))).padEnd(BAR_CELLS, "─"), style },
    { name: "percent", text: formatShare(usedTokens, windowTokens), style },
    { name: "size", text: size },
  ];
}

/** Where the phrase would crowd out the percent, it is shortened to "about 33K left". */
function roomPart({ context }: Footer, width: number): Part {
  if (!context?.limits.window.tokens) return { name: "room", text: null };
  const fullness = fullnessOf(context.usedTokens, context.limits);
  const free = freeTokens(fullness);
  const short = free === 0 ? "due" : `${formatRoundTokens(free)} left`;
  const phrases = [describeRoom(fullness, formatRoundTokens), (fullness.isAssumed ? "about " : "") + short];
  const text =
    phrases.find((phrase) => phrase.length + PERCENT_COLUMNS <= width) ??
    (fullness.isAssumed ? "~" : "") + short;
  const level = fullnessLevel(fullness);
  return {
    name: "room",
    text: text.length <= width ? text : null,
    ...(level !== "green" && { style: level }),
  };
}

function groupsOf(
  footer: Footer,
  width: number,
  now: number,
  formatCache: typeof formatCacheCountdown,
): Part[][] {
  const { totals, cost, lastResponse, cacheExpiresAt } = footer;
  const speed = lastResponse?.tokensPerSecond ?? null;
  const cache = cacheExpiresAt === null ? null : formatCache(cacheExpiresAt, now);
  return [
    contextParts(footer),
    [roomPart(footer, width)],
    [
      { name: "model", text: footer.model },
      {
        name: "thinking",
        text: footer.thinkingLevel === "off" ? "no thinking" : footer.thinkingLevel,
        style: "dim",
      },
    ],
    [{ name: "branch", text: footer.gitBranch, style: "dim" }],
    [{ name: "totals", text: totals && formatTotals(totals), style: "dim" }],
    [
      {
        name: "cost",
        text: cost && formatCost(cost) + (cost.isListPrice ? ` ${LIST_PRICE_NOTE}` : ""),
        style: "dim",
      },
    ],
    [
      { name: "duration", text: lastResponse && formatDuration(lastResponse.durationMs), style: "dim" },
      { name: "speed", text: speed === null ? null : formatSpeed(speed), style: "dim" },
    ],
    [{ name: "cache", text: cache, style: (cacheExpiresAt ?? 0) > now ? "dim" : "amber" }],
  ];
}

function draw(groups: readonly Part[][], dropped: readonly Part["name"][], hasColour: boolean): string {
  const drawPart = ({ name, text, style }: Part) =>
    !text || dropped.includes(name) ? [] : style ? paint(text, style, { hasColour }) : text;
  return groups
    .map((parts) => parts.flatMap(drawPart).join(" "))
    .filter(Boolean)
    .join(paint(SEPARATOR, "dim", { hasColour }));
}

/** One line that fits the terminal. */
export function footerLine(
  footer: Footer,
  terminal: Terminal,
  now: number,
  formatCache = formatCacheCountdown,
): string {
  const groups = groupsOf(footer, terminal.width, now, formatCache);
  const fits = (dropped: readonly Part["name"][]) =>
    textWidth(draw(groups, dropped, false)) <= terminal.width;
  // A part that is too long, such as a branch's name, does not take the less useful ones with it.
  let dropped: readonly Part["name"][] = DROP_ORDER;
  for (const name of DROP_ORDER.toReversed()) {
    const fewer = dropped.filter((other) => other !== name);
    if (fits(fewer)) dropped = fewer;
    else if (name !== "branch" && name !== "model") break;
  }
  return draw(groups, dropped, terminal.hasColour);
}
