import { expect, onTestFinished, test } from "vitest";
import { o200k } from "../model-server/tokens.ts";
import { startAcpClient } from "./acp-client.ts";
import { transcriptText } from "./launch.ts";
import { setUpPi } from "./pi.ts";
import { startPiRpcClient } from "./pi-rpc-client.ts";
import { RULES } from "./project-files.ts";
import { prose } from "./prose.ts";
import { createStage } from "./stage.ts";

test.each(["claude-sonnet-4-6", "gpt-5.5"] as const)("Pi calls tools and compacts with %s", async (model) => {
  const { sandbox, server } = await createStage();
  const launch = setUpPi(sandbox, server.url, { model });
  const pi = startPiRpcClient(launch);
  onTestFinished(pi.close);

  const toolCalls = [
    { name: "read", input: { path: "notes.txt" } },
    { name: "mcp__orchard__lookup_tree", input: { query: "pears" } },
  ];
  server.script({ thinking: "Both at once.", toolCalls }, { text: prose("answer", 6) });
  await pi.prompt("Look up the pears.");
  await pi.request("compact");
  await pi.prompt("Go on.");
  await pi.close();

  const [first, second, third] = server.mainRequests();
  expect((first?.trueCategories.rules ?? 0) / o200k(RULES)).toBeCloseTo(1, 1);
  expect(first?.trueCategories.skills).toBeGreaterThan(500);
  expect(first?.trueCategories.mcp).toBeGreaterThan(500);
  expect(JSON.stringify(second?.body)).toMatch(/the notebook says.*lookup_tree result/);
  expect(third?.usage.inputTokens).toBeLessThan(second?.usage.inputTokens ?? 0);
  expect(transcriptText(launch)).toContain('"type":"compaction"');
});

test("Pi answers through pi-acp", async () => {
  const { sandbox, server } = await createStage();
  const launch = setUpPi(sandbox, server.url, { mode: "acp" });
  const client = await startAcpClient(launch);
  onTestFinished(client.close);

  server.script({ text: "The pears are ripe." });
  const response = await client.prompt(await client.newSession(), "How are the pears?");

  expect(response.stopReason).toBe("end_turn");
  expect(client.updates()).toContainEqual(
    expect.objectContaining({ content: { type: "text", text: "The pears are ripe." } }),
  );
  expect(transcriptText(launch)).toContain("The pears are ripe.");
});
