import { join } from "node:path";
import { writeFiles } from "@brimful/sessions/testing";
import { expect, test } from "vitest";
import { transcriptFiles } from "./launch.ts";
import { setUpPi } from "./pi.ts";
import { builtFile, EXTENSIONS, entriesIn, startPiWithCommands } from "./pi-extensions.ts";
import { createStage } from "./stage.ts";

async function startInOrchard(flags: (home: string) => string[] = () => [], extensions = EXTENSIONS) {
  const { sandbox, server } = await createStage();
  const mill = join(sandbox.home, "cider mill");
  writeFiles(mill, { "AGENTS.md": "Mill rules: press gently.", "notes.txt": "The mill's own notes." });
  const launch = setUpPi(sandbox, server.url, { extensions });
  const pi = startPiWithCommands({ ...launch, args: [...launch.args, ...flags(sandbox.home)] });
  const lastRequest = () => JSON.stringify(server.mainRequests().at(-1)?.body);
  return { pi, server, launch, mill, lastRequest, home: sandbox.home };
}

test("tools and rules follow /cd, and going back resumes the first session", async () => {
  const { pi, server, launch, mill, lastRequest } = await startInOrchard();
  await pi.prompt("Hello from the orchard.");
  const first = await pi.sessionFile();

  expect(await pi.run('/cd "~/cider mill"')).toBe("Started a session in ~/cider mill");
  server.script({ toolCalls: [{ name: "read", input: { path: "notes.txt" } }] });
  await pi.prompt("Read the notes.");
  expect(lastRequest()).toMatch(/Mill rules.*The mill's own notes/);
  expect(lastRequest()).not.toMatch(/Orchard rules|Hello from the orchard|Started a session/);
  expect(await pi.run("/pwd")).toBe(`Folder:  ${mill}\nSession: ${await pi.sessionFile()}`);

  expect(await pi.run("/cd ../../orchard")).toBe(`Resumed the newest session in ${launch.cwd}`);
  expect(await pi.sessionFile()).toBe(first);
});

test("--fork needs a saved session and copies its history, and --new records its parent", async () => {
  const { pi, mill, lastRequest } = await startInOrchard();
  expect(await pi.run("/cd ~/cider mill --fork")).toContain("needs a saved session");
  await pi.prompt("Hello from the orchard.");

  expect(await pi.run("/cd ~/cider mill --fork")).toBe("Copied this session to ~/cider mill");
  expect(await pi.run("/context memory")).toMatch(/1 file[\s\S]*cider mill\/AGENTS\.md/);
  await pi.prompt("And now?");
  expect(lastRequest()).toContain("Hello from the orchard.");
  expect(lastRequest()).toContain("Mill rules");
  const fork = await pi.sessionFile();

  await pi.run("/cd . --new");
  await pi.prompt("Afresh.");
  expect(entriesIn(await pi.sessionFile())[0]).toMatchObject({ cwd: mill, parentSession: fork });
  expect(lastRequest()).not.toContain("Hello from the orchard.");
});

test("/cd waits for the turn to end, and works with no other extension", async () => {
  const { pi, server, launch } = await startInOrchard(undefined, [builtFile("pi-cd")]);
  const command = "while [ ! -e go ]; do sleep 0.05; done";
  server.script({ toolCalls: [{ name: "bash", input: { command } }] }, { text: "The turn ended well." });
  await pi.request("prompt", { message: "Wait for it." });
  await pi.waitFor(({ type }) => type === "tool_execution_start");
  const from = pi.received.length;
  pi.send({ type: "prompt", message: "/cd ~ --fork" });
  expect(await pi.run("/pwd")).toContain(launch.cwd);

  writeFiles(launch.cwd, { go: "" });
  await pi.waitFor(({ message }) => message === "Copied this session to ~", from);
  expect(JSON.stringify(entriesIn(await pi.sessionFile()))).toContain("The turn ended well.");
});

test("a folder that was chosen for sessions is kept", async () => {
  const { pi, home } = await startInOrchard((home) => ["--session-dir", join(home, "kept")]);
  await pi.prompt("Hi");
  const first = await pi.sessionFile();
  await pi.run("/cd ~");
  expect(await pi.sessionFile()).toContain(join(home, "kept"));
  await pi.run("/cd ../orchard");
  expect(await pi.sessionFile()).toBe(first);
});

test("with --no-session, /cd writes no session", async () => {
  const { pi, launch } = await startInOrchard(() => ["--no-session"]);
  expect(await pi.run("/cd ~")).toContain("--no-session");
  expect(transcriptFiles(launch)).toEqual([]);
});
