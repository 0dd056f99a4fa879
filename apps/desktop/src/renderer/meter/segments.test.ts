import { expect, it } from "vitest";
import type { ContextUsage } from "../usage/extract-context-usage.ts";
import { barSegments } from "./segments.ts";

function bar(fields: Partial<ContextUsage>) {
  const usage = {
    used: 60,
    size: 100,
    percentage: null,
    cost: null,
    compactsAt: 85,
    breakdown: null,
    ...fields,
  };
  return Object.fromEntries(barSegments(usage).map(({ segment, tokens }) => [segment, tokens]));
}

it("fills the window with what is used, free space and the reserve", () => {
  expect(bar({})).toEqual({ used: 60, free: 25, reserve: 15 });
});

it("shows no room once compaction is due, and eats into the reserve", () => {
  expect(bar({ used: 90 })).toEqual({ used: 90, reserve: 10 });
});

it("is all used when over the window, or when the window is unknown", () => {
  expect(bar({ used: 120 })).toEqual({ used: 120 });
  expect(bar({ size: 0 })).toEqual({ used: 60 });
});

it("fits a breakdown of another total to the latest one", () => {
  const breakdown = {
    systemPrompt: 10,
    tools: 0,
    rules: 0,
    skills: 0,
    mcp: 0,
    subagents: 0,
    conversation: 20,
  };
  expect(bar({ breakdown })).toEqual({ systemPrompt: 20, conversation: 40, free: 25, reserve: 15 });
});
