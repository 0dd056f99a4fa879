import fc from "fast-check";
import { expect, test } from "vitest";
import {
  buildBreakdown,
  emptyBaseline,
  estimateJsonTokens,
  estimateSystemPrompt,
  estimateTokens,
} from "./index.ts";

test("empty input costs nothing", () => {
  expect([estimateTokens(""), estimateTokens(null), estimateJsonTokens(undefined)]).toEqual([0, 0, 0]);
  expect(Object.values(buildBreakdown(emptyBaseline(), 0))).toEqual([0, 0, 0, 0, 0, 0, 0]);
});

test("text and JSON cost a token for every 3.5 characters", () => {
  expect(estimateTokens("x".repeat(350))).toBe(100);
  expect(estimateJsonTokens({ a: "x".repeat(27) })).toBe(10);
});

test("circular JSON is safe", () => {
  const loop: Record<string, unknown> = {};
  loop.self = loop;
  expect(estimateJsonTokens(loop)).toBe(0);
});

test("a raw system prompt replaces the preset, and an appended one adds to it", () => {
  const text = "x".repeat(700);
  expect(estimateSystemPrompt(text)).toBe(200);
  expect(estimateSystemPrompt("")).toBe(0);
  expect(estimateSystemPrompt({ type: "preset", append: text })).toBe(4200);
  expect(estimateSystemPrompt({ type: "preset" })).toBe(4000);
  expect(estimateSystemPrompt()).toBe(4000);
});

test("conversation is the remainder", () => {
  const baseline = { ...emptyBaseline(), systemPrompt: 4000, mcp: 1000 };
  expect(buildBreakdown(baseline, 12_000)).toEqual({ ...baseline, conversation: 7000 });
});

test("a baseline that exceeds the total is scaled down, and conversation stops at 0", () => {
  const breakdown = buildBreakdown({ ...emptyBaseline(), systemPrompt: 4000, mcp: 1000 }, 1000);
  expect(breakdown).toEqual({ ...emptyBaseline(), systemPrompt: 800, mcp: 200, conversation: 0 });
});

test("the parts are whole, never negative, and sum to the total", () => {
  const tokens = fc.oneof(fc.double({ min: -1e6, max: 1e6 }), fc.constant(Number.NaN));
  const baselines = fc.record({ systemPrompt: tokens, rules: tokens, mcp: tokens });
  fc.assert(
    fc.property(baselines, fc.nat(2_000_000), (baseline, used) => {
      const parts = Object.values(buildBreakdown({ ...emptyBaseline(), ...baseline }, used));
      expect(parts.every((part) => Number.isInteger(part) && part >= 0)).toBe(true);
      expect(parts.reduce((sum, part) => sum + part)).toBe(used);
    }),
  );
});
