import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeFiles } from "@brimful/sessions/testing";
import { expect, test } from "vitest";
import { transcriptFiles } from "./launch.ts";
import { setUpPi } from "./pi.ts";
import { comparable, EXTENSIONS, entriesIn } from "./pi-extensions.ts";
import { createStage } from "./stage.ts";
import { type AgentTerminal, startTerminal } from "./terminal.ts";

async function prepare(extensions = EXTENSIONS) {
  const { sandbox, server } = await createStage();
  execFileSync("git", ["init", "--initial-branch=harvest", sandbox.project], { env: sandbox.env });
  return { sandbox, server, launch: setUpPi(sandbox, server.url, { mode: "terminal", extensions }) };
}

const PANELS = {
  "/context": "Compaction reserve",
  "/context all": "grafting",
  "/context prompt": "e expand",
  "/context prompt full": "<tools>",
  "/context memory": "1 file",
  "/context memory agents": "# Orchard rules",
  "/context tools": "built-in",
  "/context json": '"schema": 1',
  "/context help": "secrets",
  "/context nope": "Unknown subcommand",
};

async function runEveryCommand(pi: AgentTerminal) {
  for (const [command, answer] of Object.entries(PANELS)) {
    await pi.submit(command);
    await pi.waitFor(answer);
    await pi.escape();
  }
  await pi.submit("/cd");
  await pi.waitFor("--fork");
  await pi.submit("/pwd");
  await pi.waitFor("Session:");
}

async function converse(withBrimful: boolean) {
  const { server, launch } = await prepare(withBrimful ? EXTENSIONS : []);
  const pi = startTerminal(launch);
  await pi.waitFor(/\/200k/i);
  for (const text of ["First answer.", "Second answer."]) {
    if (withBrimful) await runEveryCommand(pi);
    server.script({ text });
    await pi.submit("Go on.");
    await pi.waitFor(text);
    await expect.poll(() => readFileSync(transcriptFiles(launch)[0] as string, "utf8")).toContain(text);
  }
  const files = transcriptFiles(launch).map(entriesIn);
  return {
    requests: server.requests.map(({ body }) => comparable(body, launch)),
    files: comparable(files, launch),
  };
}

test("every command shows in the terminal, and leaves no trace in the requests or the session file", async () => {
  const plain = await converse(false);
  expect(plain.requests).toHaveLength(2);
  expect(await converse(true)).toEqual(plain);
});

test("the panel completes, switches views, expands the prompt, scrolls and follows the terminal's size", async () => {
  const pi = startTerminal((await prepare()).launch, 80, 20);
  await pi.waitFor("/200K");
  await pi.type("/context pr");
  await pi.waitFor("the system prompt's text");
  pi.press("Tab");
  await pi.waitFor("/context prompt");
  pi.press("Enter");
  expect(await pi.waitFor("e expand")).not.toContain("<tools>");
  pi.press("e");
  await pi.waitFor(/1–16 of[\s\S]*<tools>/);
  pi.press("Down");
  await pi.waitFor("2–17 of");
  pi.press("End");
  await pi.waitFor("</cwd>");
  pi.press("Space");
  await pi.waitFor("e expand");
  pi.press("a");
  await pi.waitFor(/^╭─ \/context all .{50,}╮$/m);
  pi.resize(140, 60);
  await pi.waitFor(/ {20}╭─ \/context all ─+╮[\s\S]*Built-in tools/);
  pi.resize(30, 12);
  await pi.waitFor(/^╰─.*esc close ─╯$/m);
  await pi.escape();
});

test("the footer shows the figures, goes cold with a compaction and follows /cd", async () => {
  const { server, launch } = await prepare();
  const pi = startTerminal(launch, 140);
  await pi.waitFor(
    /orchard · harvest +claude-sonnet-4-6 medium\n.* ~\dK\/200K · about \d+K until compaction$/m,
  );
  server.script(
    { toolCalls: [{ name: "read", input: { path: "notes.txt" } }] },
    { text: "Read. ".repeat(60), inputTokens: 120_000 },
  );
  await pi.submit("Read the notes.");
  await pi.waitFor(
    /60% 120K\/200K · 63K until compaction · ↑12\d\.\dK ↓\d+ · \$0\.\d\d at list prices · \S+s \d+ tok\/s · cache warm \d:\d\d/,
  );
  await pi.submit("/compact");
  await pi.waitFor(/~\d+K\/200K.*cache cold/);
  await pi.submit("/cd ~ --new");
  await pi.waitFor(
    /Started a session in ~[\s\S]*\n~ +claude-sonnet-4-6 medium\n.*\/200K · about \d+K until compaction$/m,
  );
});

test("Pi still asks whether to trust the folder that /cd moves to", async () => {
  const { sandbox, launch } = await prepare();
  const settings = join(sandbox.home, ".pi/agent/settings.json");
  writeFileSync(settings, readFileSync(settings, "utf8").replace('"always"', '"ask"'));
  writeFiles(sandbox.home, { "mill/.pi/settings.json": "{}" });
  const pi = startTerminal(launch);
  await pi.waitFor(/Trust/);
  pi.press("Enter");
  await pi.waitFor("/200K");
  await pi.submit("/cd ~/mill");
  expect(await pi.waitFor(/Trust[\s\S]*home\/mill/)).not.toContain("Started a session");
  pi.press("Enter");
  await pi.waitFor("Started a session in ~/mill");
});
