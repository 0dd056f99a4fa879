import { PiBuilder } from "@brimful/transcripts/testing";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { FooterComponent, type FooterHost } from "./footer-component.ts";

const NOW = Date.UTC(2026, 0, 15, 9);

beforeEach(() => void vi.useFakeTimers({ now: NOW }));
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

const usage = { input: 5, cacheWrite: 9000, output: 10, cost: { total: 0.5 } };
const answered = () =>
  new PiBuilder({ startedAt: NOW - 2000 }).user("Hi").assistant({ input: 0, text: "Hello." }, { usage });

/** Draws a frame whenever one is asked for, as Pi does. */
async function mount(session: PiBuilder) {
  let lines: string[] = [];
  const draw = () => {
    lines = footer.render(120);
  };
  const sessionManager = {
    getSessionId: () => "id",
    getSessionName: () => "Cart \x1b[2Jwork",
    getLeafId: () => session.leaf,
    getEntries: () => session.records.slice(1),
  };
  const model = { provider: "example", id: "claude-sonnet-4-6", contextWindow: 100_000, reasoning: true };
  const footer = new FooterComponent({
    pi: { getAllTools: () => [], getActiveTools: () => [], getThinkingLevel: () => "high" },
    ctx: { cwd: "/shop", model, sessionManager },
    tui: { requestRender: draw },
    theme: { fg: (_: string, text: string) => text },
    data: {
      getGitBranch: () => "main",
      getExtensionStatuses: () => new Map([["x", "plan\nmode"]]),
      onBranchChange: () => () => {},
    },
    truncateToWidth: (text: string) => text,
  } as unknown as FooterHost);
  draw();
  await vi.advanceTimersByTimeAsync(0);
  return { footer, text: () => lines.join("\n") };
}

test("it keeps what Pi's own footer shows: the folder, the session's name and other extensions' statuses", async () => {
  const { text } = await mount(answered());
  expect(text()).toMatch(
    /^\/shop · main · Cart work .*claude-sonnet-4-6.*high.*\n.*9K\/100K.*\$0\.50.*\nplan mode$/,
  );
});

test("the countdown runs until the cache is cold, and then no timer is left", async () => {
  const { text } = await mount(answered());
  await vi.advanceTimersByTimeAsync(79_000);
  expect(text()).toContain("cache warm 3:41");
  await vi.advanceTimersByTimeAsync(221_000);
  expect(text()).toContain("cache cold");
  expect(vi.getTimerCount()).toBe(0);
});

test("PI_CACHE_RETENTION=long gives an hour", async () => {
  vi.stubEnv("PI_CACHE_RETENTION", "long");
  expect((await mount(answered())).text()).toContain("cache warm 60 min");
});

test("Pi's cache warming renews the countdown, and adds to the cost", async () => {
  const session = answered();
  const { text } = await mount(session);
  await vi.advanceTimersByTimeAsync(270_000);
  const warming = { cacheRead: 9000, cost: { total: 0.25 } };
  session.entry({ type: "usage", kind: "cache_warm", usage: warming, timestamp: new Date().toISOString() });
  await vi.advanceTimersByTimeAsync(60_000);
  expect(text()).toMatch(/\$0\.75.*cache warm 4:00/);
});

test("disposing of it stops the timer", async () => {
  const { footer } = await mount(answered());
  expect(vi.getTimerCount()).toBe(1);
  footer.dispose();
  expect(vi.getTimerCount()).toBe(0);
});
