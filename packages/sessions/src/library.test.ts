import { expect, test } from "vitest";
import {
  buildContextReport,
  getContextReportSnapshot,
  type PiReportApi,
  type PiReportContext,
} from "./library.ts";

const SOURCES = { read: "builtin", ship: "sdk", lint: "local", mcp__docs__find: "builtin" };
const pi: PiReportApi = {
  getAllTools: () =>
    Object.entries(SOURCES).map(([name, source]) => ({
      name,
      description: name,
      parameters: {},
      sourceInfo: { source },
    })),
  getActiveTools: () => Object.keys(SOURCES),
};
const bare: PiReportContext = {
  cwd: "/shop",
  model: undefined,
  sessionManager: { getSessionId: () => "id", getLeafId: () => null, getBranch: () => [] },
};
const ctx = {
  ...bare,
  model: { provider: "p", id: "m", contextWindow: 50_000 },
  getSystemPrompt: () => "Be useful.",
};

test("what the host cannot supply is undefined", () => {
  expect(getContextReportSnapshot(pi, bare)).toBeUndefined();
  expect(getContextReportSnapshot(pi, { ...ctx, model: undefined })).toMatchObject({
    systemPrompt: "Be useful.",
    systemPromptOptions: undefined,
    messages: undefined,
    window: undefined,
    reserveTokens: undefined,
  });
});

test.each([
  [{}, 16_384],
  [{ reserveTokens: 9000 }, 9000],
  [{ reserveTokens: 9000, modelOverrides: { "p/m": { reserveTokens: 4000 } } }, 4000],
  [{ enabled: false }, 0],
])("compaction settings of %j reserve %i", async (compaction, reserveTokens) => {
  const snapshot = getContextReportSnapshot({ ...pi, getSettings: () => ({ compaction }) }, ctx);
  expect(snapshot && (await buildContextReport(snapshot))).toMatchObject({
    reserveTokens,
    window: { tokens: 50_000, source: "agent" },
  });
});

test("each tool is filed under its source", async () => {
  const snapshot = getContextReportSnapshot(pi, ctx);
  const rows = snapshot && (await buildContextReport(snapshot)).groups[1]?.children;
  expect(rows?.map(({ label, children }) => [label, children?.[0]?.label])).toEqual([
    ["Built-in tools", "read"],
    ["Extension tools", "lint"],
    ["SDK tools", "ship"],
    ["MCP servers", "docs"],
  ]);
});
