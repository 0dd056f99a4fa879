import type { SessionSummary } from "@brimful/protocol";
import { expect, it } from "vitest";
import { newestTopLevel } from "../stores/session-list.ts";
import { findSessions, withHeadings } from "./list-rows.ts";

const NOW = 1e12;

function session(title: string, minutesAgo: number, fields: Partial<SessionSummary> = {}): SessionSummary {
  return {
    sessionId: title,
    title,
    agent: "codex",
    agentLabel: "Codex",
    cwd: "~/shop",
    updatedAt: NOW - minutesAgo * 60_000,
    transcriptId: title,
    parentTranscriptId: null,
    isSubagent: false,
    isSample: false,
    isWorking: false,
    usage: { sessionUpdate: "usage_update", used: 1, size: 2 },
    ...fields,
  };
}

const SESSIONS = [
  session("Old", 90, { agent: "pi", agentLabel: "Pi", cwd: "~/billing" }),
  session("Demo", 0, { isSample: true }),
  session("New", 2),
  session("Child", 1, { isSubagent: true }),
];

const titles = (query: string, selectedId: string | null = null) =>
  findSessions(SESSIONS, query, selectedId).map(({ title }) => title);

it("groups sessions newest first, with the sample last", () => {
  const keys = withHeadings(findSessions(SESSIONS, "", null), NOW).map(({ key }) => key);
  expect(keys).toEqual(["Active now", "New", "Earlier", "Old", "Sample", "Demo"]);
});

it("lists a subagent only while it is open, and never picks one", () => {
  expect(titles("child")).toEqual([]);
  expect(titles("child", "Child")).toEqual(["Child"]);
  expect(newestTopLevel(SESSIONS)?.title).toBe("New");
});

it("matches every word against title, folder and agent, in any case", () => {
  expect(titles(" PI  bill old")).toEqual(["Old"]);
  expect(titles("pi shop")).toEqual([]);
});
