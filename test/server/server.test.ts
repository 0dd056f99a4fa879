import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { agent } from "@agentclientprotocol/sdk";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import {
  MAX_MESSAGE_BYTES,
  type ServerOptions,
  startServer,
} from "../../packages/agent/src/server/server.ts";
import { call, openSocket, request, tradeCode } from "./page-client.ts";

const TOKEN = "the-token";
const CODE = "the-code";

async function serve(options: Partial<ServerOptions> = {}): Promise<number> {
  const pageFolder = join(homedir(), "page");
  mkdirSync(pageFolder, { recursive: true });
  writeFileSync(join(pageFolder, "index.html"), "<h1>Page</h1>");
  writeFileSync(join(homedir(), "private.txt"), "private");
  const server = await startServer({
    port: 0,
    token: TOKEN,
    code: CODE,
    pageFolder,
    onCodeUsed: async () => {},
    connect: (stream) =>
      agent()
        .onRequest("initialize", () => ({ protocolVersion: 1 }))
        .connect(stream),
    ...options,
  });
  onTestFinished(server.close);
  return server.port;
}

async function expectToSpeakAcp(port: number, headers = {}) {
  const socket = await openSocket(port, TOKEN, headers);
  expect(await call(socket, "initialize", { protocolVersion: 1 })).toMatchObject({ protocolVersion: 1 });
}

describe("the page", () => {
  test("comes with a policy that allows nothing inline or remote", async () => {
    const { body, headers } = await request(await serve());
    expect(body).toBe("<h1>Page</h1>");
    expect(headers["content-security-policy"]).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
    expect(headers["content-security-policy"]).not.toMatch(/unsafe|\*|http/);
    expect(headers["access-control-allow-origin"]).toBeUndefined();
  });

  test.each([
    "/../private.txt",
    "/%2e%2e/private.txt",
    "/..%2fprivate.txt",
    "/..%5cprivate.txt",
    "/%00",
    "/%",
  ])("%s finds nothing", async (path) => {
    expect((await request(await serve(), { path })).status).toBe(404);
  });

  test("is sent whole when a backward range is asked for", async () => {
    expect((await request(await serve(), { headers: { Range: "bytes=5-2" } })).body).toBe("<h1>Page</h1>");
  });

  test("cannot be written to", async () => {
    expect((await request(await serve(), { method: "PUT" })).status).toBe(405);
  });
});

describe("the code", () => {
  test("buys the token once, even when two ask together", async () => {
    const port = await serve();
    const answers = await Promise.all([tradeCode(port, CODE), tradeCode(port, CODE)]);
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 403]);
    expect(answers.filter(({ body }) => body === TOKEN)).toHaveLength(1);
  });

  test.each(["", "the-cod", "the-code ", TOKEN, "x".repeat(1000)])(
    "is not spent by wrong guess %#",
    async (guess) => {
      const port = await serve();
      expect((await tradeCode(port, guess)).status).toBe(403);
      expect((await tradeCode(port, CODE)).body).toBe(TOKEN);
    },
  );

  test("is recorded as used before the token is given", async () => {
    const port = await serve({ onCodeUsed: () => Promise.reject(new Error("not recorded")) });
    await expect(tradeCode(port, CODE)).rejects.toThrow("socket hang up");
  });

  test("survives a request that is abandoned half way", async () => {
    const port = await serve();
    const socket = connect(port, "127.0.0.1").resume();
    await once(
      socket.end("POST /token HTTP/1.1\r\nHost: localhost\r\nContent-Length: 8\r\n\r\nthe"),
      "close",
    );
    expect((await tradeCode(port, CODE)).body).toBe(TOKEN);
  });
});

describe("Host and Origin", () => {
  test.each([
    { Host: "rebound.example" },
    { Host: "rebound.example:80", Origin: "http://rebound.example:80" },
    { Host: "localhost.rebound.example" },
    { Host: "127.0.0.1.rebound.example" },
    { Origin: "https://site.example" },
    { Origin: "null" },
    { Host: "localhost:4000", Origin: "http://localhost:3000" },
  ])("%o is refused everywhere, whatever it knows", async (headers) => {
    const port = await serve();
    expect((await request(port, { headers })).status).toBe(403);
    expect((await tradeCode(port, CODE, headers)).status).toBe(403);
    await expect(openSocket(port, TOKEN, headers)).rejects.toThrow("403");
    expect((await tradeCode(port, CODE)).body).toBe(TOKEN);
  });

  test.each(["localhost:9000", "127.0.0.1:9000", "[::1]:9000"])(
    "a port forwarded as %s works",
    async (host) => {
      const port = await serve();
      const headers = { Host: host, Origin: `http://${host}` };
      expect((await request(port, { headers })).status).toBe(200);
      expect((await tradeCode(port, CODE, headers)).body).toBe(TOKEN);
      await expectToSpeakAcp(port, headers);
    },
  );
});

describe("the socket", () => {
  test.each([null, "the-toke", "the-token2", CODE])(
    "refuses the token %s before the host hears",
    async (token) => {
      const connect = vi.fn();
      await expect(openSocket(await serve({ connect }), token)).rejects.toThrow("403");
      expect(connect).not.toHaveBeenCalled();
    },
  );

  test.each([
    ["broken JSON", 1007, () => "{"],
    ["null", 1007, () => "null"],
    ["a batch", 1007, () => "[]"],
    ["an oversized message", 1009, () => Buffer.alloc(MAX_MESSAGE_BYTES + 1, " ")],
  ])("closes on %s with %i, and the server goes on", async (_, status, message) => {
    const port = await serve();
    const socket = await openSocket(port, TOKEN);
    socket.send(message());
    expect((await once(socket, "close"))[0]).toBe(status);
    await expectToSpeakAcp(port);
  });

  test("ends the host's stream when the page goes", async () => {
    const onEnd = vi.fn();
    const port = await serve({ connect: (stream) => stream.readable.getReader().closed.then(onEnd) });
    (await openSocket(port, TOKEN)).terminate();
    await vi.waitFor(() => expect(onEnd).toHaveBeenCalled(), 30_000);
  });
});
