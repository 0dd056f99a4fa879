// A scripted ACP agent: `node fake-agent.js [SCRIPT.json]`. It is plain JavaScript so that any Node runs it.
// The script's shape is `FakeScript` in fake-script.ts.
import { spawn } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

/** @typedef {import("./fake-script.ts").Step} Step */
/** @typedef {{ sessionId?: string, prompt?: { text?: string }[], configId?: string, value?: string }} Params */

/** @type {import("./fake-script.ts").FakeScript} */
const script = process.argv[2] ? JSON.parse(readFileSync(process.argv[2], "utf8")) : {};
const { name = "fake-agent", sessionIds = [], turns = [] } = script;

/** @type {Map<string, (result?: unknown) => void>} What is being waited for, by request or session id. */
const waiting = new Map();
let count = 0;

/** @param {object} message */
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

/** @param {string} text */
const say = (text) => ({ update: { sessionUpdate: "agent_message_chunk", content: { type: "text", text } } });

/** @param {string} key */
const waitFor = (key) => new Promise((resolve) => waiting.set(key, resolve));

/** @type {(steps: Step[] | undefined, sessionId: string) => Promise<string>} Returns the stop reason. */
async function play(steps, sessionId) {
  for (const step of steps ?? []) {
    if ("update" in step) send({ method: "session/update", params: { sessionId, update: step.update } });
    if ("notify" in step) send({ method: step.notify, params: { sessionId, ...step.params } });
    if ("ask" in step) {
      const id = `ask-${++count}`;
      send({ id, method: step.ask, params: { sessionId, ...step.params } });
      await play([say(JSON.stringify(await waitFor(id)))], sessionId);
    }
    if ("append" in step) {
      mkdirSync(dirname(step.to), { recursive: true });
      const append = () => appendFileSync(step.to, step.append);
      if (step.lateBy) setTimeout(append, step.lateBy);
      else append();
    }
    if ("sleep" in step) await sleep(step.sleep);
    if ("stderr" in step) process.stderr.write(step.stderr);
    if ("spawn" in step) spawn(process.execPath, ["-e", step.spawn], { stdio: "inherit" });
    if ("exit" in step) process.exit(step.exit);
    if ("fail" in step) throw step.fail;
    while ("untilFile" in step && !existsSync(step.untilFile)) await sleep(10);
    if ("untilCancelled" in step) return waitFor(sessionId).then(() => "cancelled");
  }
  return "end_turn";
}

/** @type {(id: unknown, method: string, params: Params) => Promise<unknown>} */
async function answer(id, method, { sessionId = "", prompt = [], configId, value }) {
  switch (method) {
    case "initialize": {
      const agentCapabilities = {
        loadSession: true,
        sessionCapabilities: { resume: {}, fork: {}, close: {} },
      };
      return send({
        id,
        result: {
          protocolVersion: 1,
          agentInfo: { name, version: "1" },
          agentCapabilities,
          ...script.initialize,
        },
      });
    }
    case "session/new":
    case "session/fork": {
      if (script.beforeOpen) await play(script.beforeOpen, "");
      const opened = sessionIds.shift() ?? `fake-${process.pid}-${++count}`;
      send({ id, result: { sessionId: opened, ...script.session } });
      return play(script.onOpen, opened);
    }
    case "session/load":
    case "session/resume":
      if (method === "session/load") await play(script.replay, sessionId);
      send({ id, result: { ...script.session } });
      return play(script.onOpen, sessionId);
    case "session/prompt": {
      const steps = turns.shift() ?? [say(`You said: ${prompt[0]?.text}`)];
      return send({ id, result: { stopReason: await play(steps, sessionId) } });
    }
    case "session/set_config_option": {
      const { configOptions = [] } = /** @type {{ configOptions?: { id: string }[] }} */ (
        script.session ?? {}
      );
      Object.assign(configOptions.find((option) => option.id === configId) ?? {}, { currentValue: value });
      return send({ id, result: { configOptions } });
    }
    case "session/set_mode":
      if (script.beforeMode) await play(script.beforeMode, sessionId);
      return send({ id, result: {} });
    default:
      return send({ id, result: {} });
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  if (script.log) appendFileSync(script.log, `${line}\n`);
  const { id, method, params = {}, result, error } = JSON.parse(line);
  if (method === "session/cancel") waiting.get(params.sessionId)?.();
  else if (method === undefined) waiting.get(id)?.(result ?? error);
  else if (id !== undefined) answer(id, method, params).catch((error) => send({ id, error }));
}
