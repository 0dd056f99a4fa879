import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { buffer, text } from "node:stream/consumers";
import { MESSAGE_LIMIT } from "@brimful/agent/relay";
import { temporaryFolder } from "@brimful/sessions/testing";
import { expect, onTestFinished, test } from "vitest";
import { RELAY_ARGS } from "./through-relay.ts";

const ECHO = "process.stdin.pipe(process.stdout)";
const STAY = "setInterval(() => {}, 1000)";
const STUBBORN = `process.on("SIGTERM", () => {}); console.log(process.pid); ${STAY}`;

function relayCommand(...command: string[]) {
  const home = temporaryFolder();
  const relay = spawn(process.execPath, [...RELAY_ARGS, ...command], { cwd: home, env: { HOME: home } });
  onTestFinished(() => void relay.kill());
  return Object.assign(relay, { home, status: once(relay, "exit").then(([status]) => status) });
}

const relayScript = (code: string) => relayCommand(process.execPath, "-e", code);

const firstNumber = async ({ stdout }: ReturnType<typeof relayCommand>) =>
  Number(String((await once(stdout, "data"))[0]));

/** An orphan that has been killed stays a zombie where nothing reaps it. */
function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return !existsSync("/proc") || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

test("every line passes in both directions byte for byte", async () => {
  const sent = Buffer.concat([
    Buffer.from('{ "jsonrpc" : "2.0", "id": 12345678901234567890, "method": "_odd/\\u0061" }\r\n\n'),
    Buffer.from('not JSON\n[1, 2]\nnull\n{"method":"x","params":"\u2028"}\n'),
    Buffer.from([0xff, 0xfe, 0x00, 0x0a]),
    Buffer.from(`{"method":"image","params":{"data":"${"A".repeat(40_000_000)}"}}\nno line break`),
  ]);
  const relay = relayScript(ECHO);
  relay.stdin.end(sent);

  expect((await buffer(relay.stdout)).equals(sent)).toBe(true);
  expect(await relay.status).toBe(0);
});

test("an agent is slowed to the pace of its client, and loses nothing", async () => {
  const relay = relayScript(`
    const line = "x".repeat(9999) + "\\n";
    let sent = 0, seen = -1;
    const write = () => { while (sent < 5000) { sent++; if (!process.stdout.write(line)) return; } };
    process.stdout.on("drain", write);
    write();
    const timer = setInterval(() => {
      if (sent === seen) { require("fs").writeFileSync("stalled", String(sent)); clearInterval(timer); }
      seen = sent;
    }, 500);`);
  const stalledAt = () => Number(readFileSync(join(relay.home, "stalled"), "utf8"));

  await expect.poll(stalledAt, { timeout: 30_000 }).toBeGreaterThan(0);
  expect(stalledAt()).toBeLessThan(500);
  expect(await buffer(relay.stdout)).toHaveLength(50_000_000);
});

test("a request over the limit is refused, and the next one passes", async () => {
  const relay = relayScript(ECHO);
  relay.stdin.write('{"jsonrpc":"2.0","id":7,"method":"session/prompt","params":"');
  relay.stdin.write(Buffer.alloc(MESSAGE_LIMIT, "A"));
  relay.stdin.end('"}\n{"id":8}\n');

  const [stdout, stderr] = await Promise.all([text(relay.stdout), text(relay.stderr)]);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { jsonrpc: "2.0", id: 7, error: { code: -32600, message: expect.stringContaining("128 MiB") } },
    { id: 8 },
  ]);
  expect(stderr).toMatch(/^brimful: .*128 MiB\.\n$/);
});

test("the agent's stderr and status are passed on while the client is still connected", async () => {
  const relay = relayScript('console.error("out of cider"); process.exit(42)');
  expect(await text(relay.stderr)).toBe("out of cider\n");
  expect(await relay.status).toBe(42);
});

test("an agent that a signal ends gives 128 plus its number", async () => {
  expect(await relayScript('process.kill(process.pid, "SIGKILL")').status).toBe(137);
});

test.each([
  ["no-such-agent", "brimful: no-such-agent was not found. Install it, or give its full path.\n"],
  ["/", "brimful: / cannot be run: permission denied.\n"],
])("%s, which cannot be started, gets one line", async (program, message) => {
  const relay = relayCommand(program, "--flag");
  expect(await Promise.all([text(relay.stdout), text(relay.stderr), relay.status])).toEqual(["", message, 1]);
});

test.each(["SIGINT", "SIGTERM", "SIGHUP"] as const)("%s reaches the agent", async (signal) => {
  const relay = relayScript(`process.on("${signal}", () => process.exit(9)); console.log(1); ${STAY}`);
  await firstNumber(relay);
  relay.kill(signal);
  expect(await relay.status).toBe(9);
});

test("an agent that outstays its input and ignores SIGTERM is killed", async () => {
  const relay = relayScript(STUBBORN);
  const pid = await firstNumber(relay);
  relay.stdin.end();
  expect(await relay.status).toBe(137);
  expect(isRunning(pid)).toBe(false);
});

test.each([
  ["has closed its input", 3_000_000],
  ["cannot even finish writing", MESSAGE_LIMIT * 2],
])("an agent that reads nothing is stopped when its client %s", async (_, bytes) => {
  const relay = relayScript(STAY);
  relay.stdin.on("error", () => {}).end(Buffer.alloc(bytes, "{}\n"));
  expect(await text(relay.stderr)).toBe("brimful: The agent was stopped: it no longer reads its input.\n");
  expect(await relay.status).toBe(143);
});

test("an agent that pauses while its client is connected loses nothing", async () => {
  const relay = relayScript(`
    setTimeout(() => console.error("still paused"), 4000);
    setTimeout(() => ${ECHO}, 4700);`);
  const sent = Buffer.alloc(3_000_000, `${"x".repeat(99)}\n`);
  relay.stdin.write(sent);
  await once(relay.stderr, "data");
  relay.stdin.end();
  expect((await buffer(relay.stdout)).equals(sent)).toBe(true);
  expect(await relay.status).toBe(0);
});

test("stderr that nobody reads is dropped past a limit, and the drop is noted", async () => {
  const relay = relayScript(`
    process.stderr.write("x".repeat(50_000_000), () => console.log(1));
    process.stdin.resume();`);
  await firstNumber(relay);
  relay.stdin.end();
  const stderr = await text(relay.stderr);
  expect(stderr.length).toBeLessThan(10_000_000);
  expect(stderr).toContain("brimful: Some of the agent's stderr was dropped");
});

test("stderr that nobody reads does not keep the relay alive", async () => {
  const relay = relayScript('process.stderr.write("x".repeat(2_000_000), () => process.exit(4))');
  expect(await relay.status).toBe(4);
});

test("when the client stops reading, the agent gets to finish", async () => {
  const relay = relayScript(`
    setInterval(() => console.log("1".repeat(100_000)), 5);
    process.stdin.resume().on("end", () => process.exit(5));`);
  await firstNumber(relay);
  relay.stdout.destroy();
  expect(await relay.status).toBe(5);
});

test("a signal stops a relay whose client reads nothing", async () => {
  const relay = relayScript(`console.log("x".repeat(9_000_000)); console.error("written"); ${STAY}`);
  await once(relay.stderr, "data");
  relay.kill();
  expect(await relay.status).toBe(143);
});

test.each([false, true])("a grandchild (detached: %s) does not keep the relay alive", async (detached) => {
  const relay = relayScript(`
    require("child_process").spawn(process.execPath, ["-e", ${JSON.stringify(STUBBORN)}],
      { stdio: ["ignore", "inherit", "inherit"], detached: ${detached} });
    process.stdin.on("data", () => process.exit(3));`);
  const pid = await firstNumber(relay);
  onTestFinished(() => void (isRunning(pid) && process.kill(pid, "SIGKILL")));
  relay.stdin.write("\n");

  expect(await relay.status).toBe(3);
  await expect.poll(() => isRunning(pid), { timeout: 10_000 }).toBe(detached);
});
