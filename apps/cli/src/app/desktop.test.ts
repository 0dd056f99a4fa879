import { homedir } from "node:os";
import { join } from "node:path";
import { SHELL_FAILED, SHELL_SHOWN } from "@brimful/agent/shell-contract";
import { temporaryFolder } from "@brimful/sessions/testing";
import { describe, expect, test, vi } from "vitest";
import { findElectron, findObstacle, type Machine } from "./find-electron.ts";
import { runDesktop } from "./run-desktop.ts";

const { signal } = new AbortController();

const folderWith = (path: string, source: string) => temporaryFolder({ [join(path, "index.js")]: source });

test.each<[Partial<Machine>, string | null]>([
  [{}, null],
  [{ env: { WAYLAND_DISPLAY: "wayland-0" } }, null],
  [{ platform: "darwin", env: {} }, null],
  [{ nodeVersion: "24.0.0" }, null],
  [{ env: {} }, "There is no display"],
  [{ platform: "win32", env: { SSH_CONNECTION: "yes" } }, "There is no display"],
  [{ nodeVersion: "22.9.0" }, "The desktop app needs Node 22.12 or later, and this is 22.9.0"],
  [{ isRoot: true }, "Electron's sandbox does not run as root"],
])("the obstacle on a desktop with %o is: %s", (change, obstacle) => {
  const desktop: Machine = {
    platform: "linux",
    env: { DISPLAY: ":0" },
    nodeVersion: "22.12.0",
    isRoot: false,
  };
  expect(findObstacle({ ...desktop, ...change })).toBe(obstacle);
});

describe("looking for Electron", () => {
  const find = (source: string) =>
    findElectron(join(folderWith("node_modules/electron", source), "importer.js"), signal);

  test("takes the path from its package, past any progress that it prints", async () => {
    const source = 'console.log("Downloading..."); module.exports = "/an app/electron"';
    expect(await find(source)).toEqual({ binary: "/an app/electron" });
  });

  test("says when the binary cannot be had", async () => {
    expect(await find("throw new Error()")).toEqual({ obstacle: "Electron's binary could not be fetched" });
  });
});

describe("running the shell, with Node standing in for Electron", () => {
  const request = { file: "a file.jsonl", port: 4000 };
  const run = (source: string, stop = signal) =>
    runDesktop(process.execPath, folderWith(".", source), request, stop);
  const print = (line: string) => `console.log(${JSON.stringify(line)});`;

  test("a closed window is the end", async () => {
    expect(await run(print(SHELL_SHOWN))).toBeNull();
  });

  test("an exit before any window is a reason to use the browser", async () => {
    expect(await run("process.exit(127)")).toBe("Electron could not start (exit status 127)");
    expect(await runDesktop(join(homedir(), "missing"), ".", request, signal)).toMatch(
      /could not start.*ENOENT/,
    );
  });

  test("Brimful's own failure, or a later crash, is an error", async () => {
    await expect(run(`${print(`${SHELL_FAILED}No port.`)} process.exitCode = 1`)).rejects.toThrow(
      /^No port\.$/,
    );
    await expect(run(`${print(SHELL_SHOWN)} process.exitCode = 9`)).rejects.toThrow(
      "stopped (exit status 9)",
    );
  });

  test("it gets the file and port, and not the variable that would make it plain Node", async () => {
    vi.stubEnv("ELECTRON_RUN_AS_NODE", "1");
    const source = `console.log("${SHELL_FAILED}" + [...process.argv.slice(2), process.env.ELECTRON_RUN_AS_NODE])`;
    await expect(run(source)).rejects.toThrow(/^--file=a file\.jsonl,--port=4000,$/);
  });

  test("stopping the command stops it", async () => {
    const stopping = new AbortController();
    const running = run("setInterval(() => {}, 1000)", stopping.signal);
    stopping.abort();
    expect(await running).toBeNull();
  });
});
