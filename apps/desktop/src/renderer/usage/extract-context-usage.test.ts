import { describe, expect, it } from "vitest";
import { appendEvent, EVENT_LIMIT, type SessionEvent } from "../stores/session-events.ts";
import { extractContextUsage, extractUsageSources } from "./extract-context-usage.ts";

const BREAKDOWN = { systemPrompt: 1, tools: 2, rules: 3, skills: 4, mcp: 5, subagents: 6, conversation: 479 };

const update = (fields: object): SessionEvent => ({
  method: "session/update",
  params: { sessionId: "s", update: fields },
});
const aggregate = (fields: object = {}) =>
  update({ sessionUpdate: "usage_update", used: 500, size: 1000, ...fields });
const breakdown = (fields: object = {}, method = "_posthog/usage_update"): SessionEvent => ({
  method,
  params: { sessionId: "s", breakdown: BREAKDOWN, ...fields },
});
const compaction = (status: string) =>
  update({ sessionUpdate: "compaction_update", compactionId: "c", status });
const chunk = update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text: "Hello" } });

const ALONE = {
  used: 500,
  size: 1000,
  percentage: 50,
  cost: null,
  compactsAt: null,
  isAssumed: false,
  breakdown: null,
};
const MERGED = { ...ALONE, breakdown: BREAKDOWN };

describe("extractContextUsage", () => {
  it("is null until an aggregate arrives", () => {
    expect(extractContextUsage([])).toBeNull();
    expect(extractContextUsage([chunk, breakdown()])).toBeNull();
  });

  it("gives an aggregate alone with no breakdown", () => {
    expect(extractContextUsage([aggregate()])).toEqual(ALONE);
  });

  it("merges the two in either order", () => {
    expect(extractContextUsage([aggregate(), chunk, breakdown()])).toEqual(MERGED);
    expect(extractContextUsage([breakdown(), chunk, aggregate()])).toEqual(MERGED);
  });

  it("finds the latest of each independently", () => {
    const older = breakdown({ breakdown: { ...BREAKDOWN, mcp: 99 } });
    expect(extractContextUsage([older, breakdown(), aggregate({ used: 1 }), aggregate()])).toEqual(MERGED);
    expect(extractContextUsage([aggregate({ used: 1 }), aggregate(), older, breakdown()])).toEqual(MERGED);
  });

  it("accepts the __posthog/ prefix", () => {
    expect(extractContextUsage([aggregate(), breakdown({}, "__posthog/usage_update")])).toEqual(MERGED);
  });

  it("looks past a message with no breakdown, and past malformed ones", () => {
    const noise = [
      breakdown({ breakdown: undefined }),
      breakdown({ breakdown: { tools: "many" } }),
      aggregate({ used: -1 }),
      { method: "session/update" },
    ];
    expect(extractContextUsage([aggregate(), breakdown(), ...noise])).toEqual(MERGED);
  });

  it("never takes PostHog's cumulative counters for occupancy", () => {
    const counters = breakdown({ used: { inputTokens: 9_000_000, outputTokens: 40_000 } });
    expect(extractContextUsage([aggregate(), counters])).toEqual(MERGED);
  });

  it("prefers the aggregate's cost to PostHog's bare number", () => {
    const cost = { amount: 2, currency: "EUR" };
    expect(extractContextUsage([aggregate({ cost }), breakdown({ cost: 3 })])?.cost).toEqual(cost);
    expect(extractContextUsage([aggregate(), breakdown({ cost: 3 })])?.cost).toEqual({
      amount: 3,
      currency: "USD",
    });
  });

  it("has no percentage for an unknown window, and does not cap one that is over", () => {
    expect(extractContextUsage([aggregate({ size: 0 })])?.percentage).toBeNull();
    expect(extractContextUsage([aggregate({ used: 1200 })])?.percentage).toBe(120);
  });

  it("takes the reserve from Brimful's metadata", () => {
    const brimful = { windowSource: "user", reserveTokens: 90, reserveSource: "agent", basis: "reported" };
    expect(extractContextUsage([aggregate({ _meta: { brimful } })])?.compactsAt).toBe(910);
  });

  it.each([
    compaction("completed"),
    { method: "_posthog/compact_boundary" },
    { method: "__posthog/compact_boundary" },
  ])("drops the breakdown from a compaction ($method) until the next one", (compacted) => {
    const events = [aggregate(), breakdown(), compacted];
    expect(extractContextUsage(events)).toEqual(ALONE);
    expect(extractUsageSources(events).isOutdated).toBe(true);
    expect(extractContextUsage([...events, aggregate()])).toEqual(ALONE);
    expect(extractUsageSources([...events, aggregate()]).isOutdated).toBe(false);
    expect(extractContextUsage([...events, aggregate(), breakdown()])).toEqual(MERGED);
  });

  it.each(["in_progress", "failed", "cancelled"])(
    "keeps the breakdown through a compaction that is %s",
    (status) => {
      expect(extractContextUsage([aggregate(), breakdown(), compaction(status)])).toEqual(MERGED);
    },
  );

  it("stops reading once it has both", () => {
    const unreadable = {
      get method(): string {
        throw new Error("read too far");
      },
    };
    expect(extractContextUsage([unreadable, aggregate(), breakdown()])).toEqual(MERGED);
  });
});

describe("appendEvent", () => {
  const flood = (first: SessionEvent[]) =>
    [...first, ...Array<SessionEvent>(EVENT_LIMIT * 5).fill(chunk)].reduce<SessionEvent[]>(appendEvent, []);

  it("stays bounded without losing the latest pair", () => {
    const events = flood([aggregate({ used: 1 }), compaction("completed"), breakdown(), aggregate()]);
    expect(events.length).toBeLessThanOrEqual(EVENT_LIMIT);
    expect(extractContextUsage(events)).toEqual(MERGED);
  });

  it("does not bring back a breakdown that a compaction outdated", () => {
    expect(extractContextUsage(flood([aggregate(), breakdown(), compaction("completed")]))).toEqual(ALONE);
  });
});
