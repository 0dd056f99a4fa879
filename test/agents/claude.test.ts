import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { o200k } from "../model-server/tokens.ts";
import { startAcpClient } from "./acp-client.ts";
import { setUpClaude } from "./claude.ts";
import { transcriptFiles, transcriptText } from "./launch.ts";
import { RULES } from "./project-files.ts";
import { createStage } from "./stage.ts";

async function startClaude() {
  const { sandbox, server } = await createStage();
  const launch = setUpClaude(sandbox, server.url);
  const client = await startAcpClient(launch);
  onTestFinished(client.close);
  return { server, launch, client, session: await client.newSession() };
}

test("Claude Code sends the whole project, calls tools in parallel and compacts", async () => {
  const { server, launch, client, session } = await startClaude();
  const written = join(launch.cwd, "plan.txt");
  const toolCalls = [
    { name: "Write", input: { file_path: written, content: "Pick on Monday." } },
    { name: "mcp__orchard__lookup_tree", input: { query: "pears" } },
  ];
  server.script({ thinking: "Both at once.", toolCalls }, { text: "Done." }, { text: "Still here." });
  await client.prompt(session, "Plan the pear harvest.");
  await client.prompt(session, "/compact");
  await client.prompt(session, "Go on.");
  await client.close();

  const [first, second] = server.mainRequests();
  expect(server.mainRequests()).toHaveLength(3);
  for (const { trueCategories } of server.mainRequests()) {
    const { conversation: _, ...startUp } = trueCategories;
    expect(Math.min(...Object.values(startUp))).toBeGreaterThan(500);
    expect(startUp.rules / o200k(RULES)).toBeCloseTo(1.05, 1);
    expect(startUp.subagents / (first?.trueCategories.subagents ?? 0)).toBeCloseTo(1, 1);
  }
  expect(JSON.stringify(second?.body)).toContain("lookup_tree result");
  expect(client.received.map(({ method }) => method)).toContain("session/request_permission");
  expect(existsSync(written)).toBe(true);
  expect(transcriptFiles(launch).map((file) => basename(file))).toEqual([`${session}.jsonl`]);
  expect(transcriptText(launch)).toContain('"compact_boundary"');
});

test("a hanging reply keeps the turn open until it is cancelled", async () => {
  const { server, client, session } = await startClaude();
  server.script({ text: "Let me think", hang: true });
  const turn = client.prompt(session, "Write an essay.");
  await client.waitFor((message) => JSON.stringify(message).includes("Let me think"));
  client.cancel(session);

  expect(await turn).toMatchObject({ stopReason: "cancelled" });
});
