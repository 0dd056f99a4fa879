import { homedir } from "node:os";
import { ACP_AGENT } from "@brimful/core";
import { expect, it, onTestFinished, vi } from "vitest";
import { AgentLink } from "./agent-link.ts";

/** An agent that runs `code` for each request, with its `id` and a function to `answer` it. */
function linkTo(code: string): AgentLink {
  const script = `require("node:readline").createInterface({ input: process.stdin }).on("line", (line) => {
    const { id, method } = JSON.parse(line);
    const answer = (result) => console.log(JSON.stringify({ jsonrpc: "2.0", id, result }));
    if (method) { ${code} }
  });`;
  const command = [process.execPath, "-e", script];
  const env = { HOME: homedir() };
  const link = new AgentLink({
    agent: { id: "odd", name: "Odd", command, env, kind: ACP_AGENT, preset: null, isCustom: true },
    folder: homedir(),
    onUpdate() {},
    onFigures() {},
    onProblem() {},
    onPermission: async () => ({ outcome: { outcome: "cancelled" } }),
  });
  onTestFinished(async () => {
    vi.useRealTimers();
    link.stop();
    await link.exited;
  });
  return link;
}

it("gives up on an agent that never answers initialize", async () => {
  const link = linkTo("");
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const failure = expect(link.initialize()).rejects.toThrow("did not answer");
  await vi.runAllTimersAsync();
  await failure;
});

it("reads past lines that are not messages", async () => {
  const link = linkTo(`console.log('Welcome!\\nnull\\n42\\n[]\\n{"a":');
    answer({ protocolVersion: 1, sessionId: "one" });`);
  await link.initialize();
  await link.open({ kind: "new" });
  expect(link.sessionId).toBe("one");
});

it("does not take a session without an id to be open", async () => {
  const link = linkTo("answer({ protocolVersion: 1 });");
  await link.initialize();
  await expect(link.open({ kind: "new" })).rejects.toThrow("no id");
});
