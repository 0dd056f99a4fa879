import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { writeFiles } from "@brimful/sessions/testing";
import { execa } from "execa";
import { expect, test } from "vitest";
import { BRIMFUL } from "../built.ts";
import { type PiOptions, setUpPi } from "./pi.ts";
import { builtFile, comparable, EXTENSIONS, entriesIn, startPiWithCommands } from "./pi-extensions.ts";
import { RULES } from "./project-files.ts";
import { prose } from "./prose.ts";
import { createStage } from "./stage.ts";

const ANSWERS: Record<string, RegExp> = {
  "/context": /\/ 200,000 tokens[\s\S]*Rules[\s\S]*Compaction reserve +16\.4K/,
  "/context ALL": /AGENTS\.md[\s\S]*grafting[\s\S]*bash/,
  "/context prompt": /System prompt · [\d,]+ characters · ~\d+ tokens · \d+ lines/,
  "/context prompt full": /<cwd>\n.*orchard\n<\/cwd>/,
  "/context memory": /orchard\/AGENTS\.md +[\d,]+ characters/,
  "/context memory agents": /# Orchard rules/,
  "/context memory nothing": /contains "nothing"[\s\S]*AGENTS\.md/,
  "/context tools": /read +built-in/,
  "/context findings": /No findings/,
  "/context timeline": /request/,
  "/context json": /^\{\n {2}"schema": 1/,
  "/context help": /secrets/,
  "/context nope": /Unknown subcommand "nope"/,
  "/cd": /Folder: .*orchard\n\/cd PATH/,
  "/cd .": /Already in/,
  "/cd missing": /does not exist/,
  "/pwd": /Folder: +.*orchard\nSession: /,
};

async function startPi(options: PiOptions) {
  const { sandbox, server } = await createStage();
  const launch = setUpPi(sandbox, server.url, options);
  return { server, launch, pi: startPiWithCommands(launch) };
}

async function converse(withBrimful: boolean) {
  const { server, launch, pi } = await startPi({ extensions: withBrimful ? EXTENSIONS : [] });
  async function runEveryCommand() {
    if (!withBrimful) return;
    for (const [command, answer] of Object.entries(ANSWERS))
      expect(await pi.run(command), command).toMatch(answer);
  }
  server.script(
    { toolCalls: [{ name: "read", input: { path: "notes.txt" } }] },
    { text: prose("answer", 6) },
  );
  await runEveryCommand();
  await pi.prompt("Read the notes.");
  await runEveryCommand();
  await pi.request("compact");
  await runEveryCommand();
  await pi.prompt("Go on.");
  const entries = entriesIn(await pi.sessionFile());
  return {
    requests: server.requests.map(({ body }) => comparable(body, launch)),
    file: comparable(entries, launch),
  };
}

test("every command answers, and leaves no trace in the requests or the session file", async () => {
  const plain = await converse(false);
  expect(plain.requests.length).toBeGreaterThanOrEqual(4);
  expect(await converse(true)).toEqual(plain);
});

test.each([
  ["claude-sonnet-4-6", 0.2],
  ["gpt-5.5", 0.03],
] as const)(
  "with %s, /context foretells the first request and then agrees with the CLI",
  async (model, tolerance) => {
    const { server, launch, pi } = await startPi({ model, extensions: EXTENSIONS });
    await expect
      .poll(() => pi.run("/context tools"), { timeout: 30_000 })
      .toMatch(/lookup_tree +MCP +orchard/);
    const before = JSON.parse(await pi.run("/context json"));
    await pi.prompt("Hi");
    const after = JSON.parse(await pi.run("/context json"));

    const [request] = server.mainRequests();
    expect(before).toMatchObject({ reportedInputTokens: null, window: { tokens: 200_000, source: "agent" } });
    for (const key of ["rules", "skills", "mcp"] as const) {
      expect(Math.abs(before.breakdown[key] / (request?.trueCategories[key] ?? 0) - 1), key).toBeLessThan(
        tolerance,
      );
    }
    expect(after.reportedInputTokens).toBe(request?.usage.inputTokens);
    const cli = await execa(process.execPath, [BRIMFUL, "context", "--json"], {
      cwd: launch.cwd,
      env: launch.env,
      extendEnv: false,
    });
    expect(after.breakdown).toEqual(JSON.parse(cli.stdout).breakdown);
  },
);

test("another extension builds the report from the library's snapshot", async () => {
  const { sandbox, server } = await createStage();
  writeFiles(sandbox.home, {
    "other.js": `
      import { buildContextReport, getContextReportSnapshot } from "${pathToFileURL(builtFile("library"))}";
      export default (pi) => {
        pi.registerTool({ name: "ripen", label: "Ripen", description: "Ripens fruit.", parameters: { type: "object", properties: {} }, execute() {} });
        pi.registerCommand("peek", {
          async handler(_, ctx) {
            const snapshot = getContextReportSnapshot(pi, ctx);
            ctx.ui.notify(JSON.stringify({ snapshot, report: await buildContextReport(snapshot) }));
          },
        });
      };`,
  });
  const extensions = [builtFile("pi-context"), join(sandbox.home, "other.js")];
  const pi = startPiWithCommands(setUpPi(sandbox, server.url, { extensions }));
  await pi.prompt("Hi");

  const { snapshot, report } = JSON.parse(await pi.run("/peek"));
  expect(snapshot).toMatchObject({
    systemPrompt: expect.stringContaining(RULES),
    systemPromptOptions: { contextFiles: [{ content: RULES }] },
    mcpServerNames: ["orchard"],
    window: 200_000,
    reserveTokens: 16_384,
  });
  expect(snapshot.messages.map(({ role }: { role: string }) => role)).toEqual([
    "system",
    "user",
    "assistant",
  ]);
  expect(report.breakdown).toEqual(JSON.parse(await pi.run("/context json")).breakdown);
  expect(await pi.run("/context tools")).toMatch(/ripen +extension/);
});

test("without a UI, /context prints plain text and asks the model nothing", async () => {
  const { sandbox, server } = await createStage();
  const { command, args, cwd, env } = setUpPi(sandbox, server.url, {
    mode: "terminal",
    extensions: EXTENSIONS,
  });
  const { stderr } = await execa(command, [...args, "-p", "/context"], {
    cwd,
    env,
    extendEnv: false,
    stdin: "ignore",
  });
  expect(stderr).toMatch(/^Pi · claude-sonnet-4-6 · 0 requests · estimated\n[\s\S]*Free/);
  expect(server.requests).toEqual([]);
});
