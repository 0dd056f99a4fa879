import { expect, onTestFinished, test } from "vitest";
import { o200k } from "../model-server/tokens.ts";
import { startAcpClient } from "./acp-client.ts";
import { setUpCodex } from "./codex.ts";
import { transcriptText } from "./launch.ts";
import { RULES } from "./project-files.ts";
import { createStage } from "./stage.ts";

test("Codex loads a skill, calls an MCP tool and compacts when told that its window is full", async () => {
  const { sandbox, server } = await createStage();
  const launch = setUpCodex(sandbox, server.url);
  const client = await startAcpClient(launch);
  onTestFinished(client.close);
  const session = await client.newSession();

  const code = 'text(await tools.mcp__orchard__lookup_tree({ query: "pears" }))';
  server.script({ toolCalls: [{ name: "exec", code }] }, { text: "Done.", inputTokens: 255_000 });
  await client.prompt(session, "$pruning the pears");
  await client.prompt(session, "Go on.");
  await client.close();

  const kinds = server.requests.map(({ kind }) => kind).filter((kind) => kind !== "title");
  expect(kinds).toEqual(["main", "main", "compaction", "main"]);
  const [first, second] = server.mainRequests();
  expect((first?.trueCategories.rules ?? 0) / o200k(RULES)).toBeCloseTo(1, 1);
  expect(first?.trueCategories.skills).toBeGreaterThan(1000);
  expect(first?.trueCategories.subagents).toBeGreaterThan(500);
  expect(JSON.stringify(second?.body)).toContain("lookup_tree result");
  expect(transcriptText(launch)).toContain(`"input_tokens":${first?.usage.inputTokens},`);
  expect(transcriptText(launch)).toContain('"type":"compacted"');
});
