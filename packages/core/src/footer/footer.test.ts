import { estimatedReading } from "@brimful/sessions/testing";
import { ClaudeBuilder, PiBuilder, type TranscriptBuilder } from "@brimful/transcripts/testing";
import stringWidth from "string-width";
import { describe, expect, test } from "vitest";
import {
  buildFooter,
  type CacheHints,
  COLD,
  EMPTY_FOOTER,
  type Footer,
  footerLine,
  formatCacheCountdown,
  formatDuration,
  LONG_CACHE_MS,
  nextCacheTick,
  SHORT_CACHE_MS,
} from "./index.ts";

function footerOf(session: TranscriptBuilder, { cache = {} }: { cache?: CacheHints } = {}): Footer {
  return buildFooter({ ...estimatedReading(session), cache });
}

const START = Date.UTC(2026, 0, 15, 9);

describe("figures", () => {
  const session = () =>
    new ClaudeBuilder()
      .user("One")
      .assistant({ input: 10_000, output: 100, text: "A" })
      .user("Two")
      .wait(3000)
      .assistant({ input: 10_200, output: 200, text: "B" });

  test("totals sum the requests, while the context is only the next one", () => {
    expect(footerOf(session())).toMatchObject({
      context: { usedTokens: expect.closeTo(10_400, -2) },
      totals: { inputTokens: 20_200, outputTokens: 300, isOutputAtLeast: false },
      lastResponse: { durationMs: 4000, tokensPerSecond: 50 },
      gitBranch: "main",
    });
  });

  test("a placeholder for the output gives no speed, and a total that is marked as a lower bound", () => {
    const footer = footerOf(session().user("Three").assistant({ input: 10_500, text: "C" }));
    expect(footer.lastResponse?.tokensPerSecond).toBeNull();
    expect(footerLine(footer, { width: 200, hasColour: false }, START)).toContain("↓301+");
  });

  test("before the first response, what is unknown is null", () => {
    const unknown = { totals: null, cost: null, lastResponse: null, cacheExpiresAt: null };
    expect(footerOf(new PiBuilder().user("Hi"))).toMatchObject({ ...unknown, context: { isEstimate: true } });
  });
});

describe("the cache", () => {
  function reply(session: PiBuilder, usage: object, timestamp = START) {
    return session
      .user("Go")
      .assistant({ input: 0, text: "Done" }, { usage: { input: 5, ...usage }, timestamp });
  }
  const cached = (usage: object = { cacheWrite: 9000 }) => reply(new PiBuilder(), usage);

  test.each([
    ["5 minutes from the request, by default", {}, undefined, SHORT_CACHE_MS],
    ["as long as the agent says", {}, LONG_CACHE_MS, LONG_CACHE_MS],
    ["an hour where that was paid for", { cacheWrite1h: 9000 }, undefined, LONG_CACHE_MS],
    ["5 minutes where only that was paid for", { cacheWrite1h: 0 }, LONG_CACHE_MS, SHORT_CACHE_MS],
  ])("lasts %s", (_, usage, lifetimeMs, expected) => {
    const footer = footerOf(cached({ cacheWrite: 9000, ...usage }), { cache: { lifetimeMs } });
    expect(footer.cacheExpiresAt).toBe(START + expected);
  });

  test("keeps its hour through a request that only reads it", () => {
    const session = reply(
      cached({ cacheWrite: 9000, cacheWrite1h: 9000 }),
      { cacheRead: 9000, cacheWrite1h: 0 },
      START + 500,
    );
    expect(footerOf(session).cacheExpiresAt).toBe(START + 500 + LONG_CACHE_MS);
  });

  test("is cold after a compaction or a model switch, whatever the agent says", () => {
    const cache = { expiresAt: START + SHORT_CACHE_MS };
    expect(footerOf(cached().compaction("Summary"), { cache }).cacheExpiresAt).toBe(COLD);
    expect(
      footerOf(cached().entry({ type: "model_change", modelId: "gpt-5.5" }), { cache }).cacheExpiresAt,
    ).toBe(COLD);
  });

  test("is unknown where the provider reports none", () => {
    expect(footerOf(cached({})).cacheExpiresAt).toBeNull();
  });

  test("ticks exactly when the countdown changes, and not at all once it is cold", () => {
    const expiry = START + 7 * 60_000 + 300;
    const readings: string[] = [];
    for (let now = START, tick: number | null = 0; tick !== null; tick = nextCacheTick(expiry, now)) {
      now += tick;
      readings.push(formatCacheCountdown(expiry, now));
    }
    expect(readings.slice(0, 5).map((text) => text.slice(11))).toEqual([
      "8 min",
      "7 min",
      "6 min",
      "5:00",
      "4:59",
    ]);
    expect(readings.slice(-2)).toEqual(["cache warm 0:01", "cache cold"]);
    expect(new Set(readings).size).toBe(readings.length);
  });
});

describe("the line", () => {
  const FULL: Footer = {
    context: {
      usedTokens: 134_200,
      isEstimate: false,
      limits: {
        window: { tokens: 200_000, source: "agent" },
        compactsAt: 167_000,
        compactionSource: "agent",
      },
    },
    model: "claude-opus-4-8",
    thinkingLevel: "high",
    gitBranch: "main",
    totals: { inputTokens: 1_250_000, outputTokens: 45_000, isOutputAtLeast: false },
    cost: { amount: 2.84, isListPrice: true, isAtLeast: false },
    lastResponse: { durationMs: 4200, tokensPerSecond: 62 },
    cacheExpiresAt: START + 221_000,
  };
  const line = (width: number, footer = FULL) => footerLine(footer, { width, hasColour: false }, START);

  test("drops the least useful parts first", () => {
    expect([160, 120, 75, 30, 20, 10].map((width) => line(width))).toEqual([
      "━━━━━━━─── 67% 134K/200K · 33K until compaction · claude-opus-4-8 high · main · ↑1.25M ↓45.0K · $2.84 at list prices · 4.2s 62 tok/s · cache warm 3:41",
      "━━━━━━━─── 67% 134K/200K · 33K until compaction · claude-opus-4-8 high · main · $2.84 at list prices · cache warm 3:41",
      "67% 134K/200K · 33K until compaction · claude-opus-4-8 · cache warm 3:41",
      "67% · 33K until compaction",
      "67% · 33K left",
      "33K left",
    ]);
  });

  test("says about where the compaction point is assumed, however narrow it is", () => {
    const limits = { ...FULL.context.limits, compactionSource: "assumed" };
    const assumed = { ...FULL, context: { ...FULL.context, limits } };
    expect([35, 22, 10].map((width) => line(width, assumed))).toEqual([
      "67% · about 33K until compaction",
      "67% · about 33K left",
      "~33K left",
    ]);
  });

  test("an estimate stays marked when the size is not shown", () => {
    const estimated = { ...FULL, context: { ...FULL.context, isEstimate: true } };
    expect(line(40, estimated)).toBe("~67% · about 33K until compaction");
    expect(line(160, estimated)).toContain(" 67% ~134K/200K · about 33K until compaction");
  });

  test("a plan's limit outlasts the other details only when it is near", () => {
    const at = (usedPercent: number) =>
      line(46, { ...FULL, planLimits: [{ period: "week", usedPercent, resetsAt: null }] });
    expect(at(74)).toBe("67% · 33K until compaction · cache warm 3:41");
    expect(at(75)).toBe("67% · 33K until compaction · week 75%");
  });

  test("fits every width, with wide characters too", () => {
    for (let width = 0; width < 160; width++) {
      expect(stringWidth(line(width, { ...FULL, gitBranch: "修复/购物车-🛒" }))).toBeLessThanOrEqual(width);
    }
  });

  test("a long branch name goes alone", () => {
    expect(line(140, { ...FULL, gitBranch: "b".repeat(120) })).toBe(line(140, { ...FULL, gitBranch: null }));
  });

  test("shows nothing that is unknown", () => {
    expect(line(80, EMPTY_FOOTER)).toBe("");
  });

  test("durations read in the nearest unit", () => {
    expect([40, 4200, 59_990, 185_000].map(formatDuration)).toEqual(["40ms", "4.2s", "1m00s", "3m05s"]);
  });
});
