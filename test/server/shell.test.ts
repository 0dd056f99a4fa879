// The shell's own logic against a stand-in for Electron. It proves nothing about Electron itself.
import { spawnSync } from "node:child_process";
import { EventEmitter } from "node:events";
import { homedir } from "node:os";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { toShellArguments } from "../../packages/agent/src/server/shell-contract.ts";
import { call, signIn } from "./page-client.ts";
import { forkEcho } from "./supervise-echo.ts";

const eventually = (check: () => void) => vi.waitFor(check, 30_000);
const forkWithParentPort = () => forkEcho("--import=./test/server/parent-port.ts");

function fork() {
  const child = forkWithParentPort();
  const utility = Object.assign(new EventEmitter(), { postMessage: child.send });
  child.onMessage((message) => utility.emit("message", message));
  child.exited.then(() => utility.emit("exit", 0));
  return utility;
}

async function startShell(file: string | null = null, loadURL = vi.fn(async (_address: string) => {})) {
  const app = Object.assign(new EventEmitter(), { whenReady: async () => {}, exit: vi.fn(), quit });
  const webContents = Object.assign(new EventEmitter(), { setWindowOpenHandler: vi.fn() });
  const pageSession = {
    setPermissionRequestHandler: vi.fn(),
    setPermissionCheckHandler: vi.fn(),
    setSpellCheckerEnabled() {},
    setSpellCheckerLanguages() {},
  };
  const openExternal = vi.fn(async () => {});
  const BrowserWindow = vi.fn(function (this: object) {
    const events = new EventEmitter();
    const close = vi.fn(() => events.emit("closed"));
    Object.assign(this, {
      webContents,
      loadURL,
      close,
      on: events.on.bind(events),
      show: vi.fn(),
      isDestroyed: () => false,
    });
  });
  function quit() {
    app.emit("will-quit", { preventDefault() {} });
  }

  vi.resetModules();
  vi.doMock("electron", () => ({
    app,
    BrowserWindow,
    Menu: { setApplicationMenu() {}, buildFromTemplate() {} },
    nativeTheme: {},
    session: { fromPartition: () => pageSession },
    shell: { openExternal },
    utilityProcess: { fork },
  }));
  vi.spyOn(console, "log").mockImplementation(() => {});
  vi.spyOn(console, "error").mockImplementation(() => {});
  vi.spyOn(process, "cwd").mockReturnValue(homedir());
  process.argv = ["electron", "--no-sandbox", "app", ...toShellArguments({ file, port: undefined })];
  await import("../../apps/desktop/src/main/main.ts");
  onTestFinished(() => {
    quit();
    return eventually(() => expect(app.exit).toHaveBeenCalled());
  });
  await eventually(() => expect(loadURL).toHaveBeenCalled());
  return {
    app,
    BrowserWindow,
    webContents,
    pageSession,
    openExternal,
    loadURL,
    address: loadURL.mock.calls[0][0],
  };
}

afterEach(() => vi.restoreAllMocks());

test("the shell opens a sandboxed window on the agent process, and stops that before it exits", async () => {
  const file = join(homedir(), "a session.jsonl");
  const { app, BrowserWindow, address } = await startShell(file);
  const { webPreferences } = BrowserWindow.mock.calls[0][0];
  expect(webPreferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
  expect(webPreferences).not.toHaveProperty("preload");
  const facts = await call((await signIn(address)).socket, "facts");
  expect(facts.file).toBe(file);

  app.emit("window-all-closed");
  await eventually(() => expect(app.exit).toHaveBeenCalledWith(0));
  expect(() => process.kill(facts.pid, 0)).toThrow("ESRCH");
});

test("the window never leaves its page, and only web links reach the system browser", async () => {
  const { webContents, openExternal, address } = await startShell();
  const isPrevented = (url: string) => {
    const preventDefault = vi.fn();
    webContents.emit("will-frame-navigate", { url, isMainFrame: true, preventDefault });
    return preventDefault.mock.calls.length > 0;
  };
  const openPopup = webContents.setWindowOpenHandler.mock.calls[0][0];

  expect(isPrevented(address)).toBe(false);
  for (const url of ["https://site.example/", "file:///notes.txt", "javascript:0", "smb://share/x", "::"]) {
    expect(isPrevented(url)).toBe(true);
    expect(openPopup({ url })).toEqual({ action: "deny" });
  }
  expect(openExternal.mock.calls).toEqual([["https://site.example/"], ["https://site.example/"]]);
});

test("the compact view gets one window on top, as confined as the main one, and closes with it", async () => {
  const { BrowserWindow, webContents, openExternal, loadURL, address } = await startShell();
  const url = `${new URL(address).origin}/?view=compact`;
  const openPopup = webContents.setWindowOpenHandler.mock.calls[0][0];
  expect([openPopup({ url }), openPopup({ url })]).toEqual([{ action: "deny" }, { action: "deny" }]);

  const [[mainOptions], [compactOptions], ...others] = BrowserWindow.mock.calls;
  const [main, compact] = BrowserWindow.mock.instances;
  expect(others).toEqual([]);
  expect(compactOptions.alwaysOnTop).toBe(true);
  expect(compactOptions.webPreferences).toEqual(mainOptions.webPreferences);
  expect(webContents.setWindowOpenHandler).toHaveBeenCalledTimes(2);
  expect(loadURL).toHaveBeenLastCalledWith(url);
  expect(compact.show).toHaveBeenCalledOnce();
  expect(openExternal).not.toHaveBeenCalled();

  main.close();
  expect(compact.close).toHaveBeenCalledOnce();
});

test("the page alone may write to the clipboard and notify, and may do nothing else", async () => {
  const { pageSession, address } = await startShell();
  const cases = [
    ["clipboard-sanitized-write", address, true],
    ["notifications", address, true],
    ["notifications", "https://site.example/", false],
    ["clipboard-read", address, false],
    ["media", address, false],
    ["openExternal", address, false],
  ];
  for (const [permission, requestingUrl, isAllowed] of cases) {
    const respond = vi.fn();
    pageSession.setPermissionRequestHandler.mock.calls[0][0](null, permission, respond, { requestingUrl });
    expect(respond).toHaveBeenCalledExactlyOnceWith(isAllowed);
    expect(pageSession.setPermissionCheckHandler.mock.calls[0][0](null, permission, requestingUrl)).toBe(
      isAllowed,
    );
  }
});

test("a page that cannot load ends the shell with a failure", async () => {
  const { app } = await startShell(null, vi.fn().mockRejectedValue(new Error("ERR_FAILED")));
  await eventually(() => expect(app.exit).toHaveBeenCalledWith(1));
});

test("a utility process ends by itself when its supervisor's process has gone", async () => {
  const supervisorPid = spawnSync(process.execPath, ["--version"]).pid;
  const launch = { file: null, cwd: homedir(), port: 0, token: "token", code: null, supervisorPid };
  const child = forkWithParentPort();
  onTestFinished(() => child.kill());
  child.onMessage(({ type }) => type === "started" && child.send({ type: "launch", launch }));
  expect(await child.exited).toBe("exit status 0");
});
