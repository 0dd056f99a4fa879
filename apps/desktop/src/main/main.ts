import { fromShellArguments, SHELL_FAILED, SHELL_SHOWN } from "@brimful/agent/shell-contract";
import { supervise } from "@brimful/agent/supervisor";
import { app, BrowserWindow, dialog } from "electron";
import { adoptShellPath, isFromDock } from "./dock-launch.ts";
import { forkUtility } from "./fork-utility.ts";
import { openWindow } from "./window.ts";

const stopping = new AbortController();

app.on("window-all-closed", () => app.quit());
app.on("will-quit", (event) => {
  // `run` exits once the agent process has stopped.
  event.preventDefault();
  stopping.abort();
});

async function run(): Promise<void> {
  if (isFromDock) await adoptShellPath();
  await supervise({
    ...fromShellArguments(process.argv.slice(1)),
    cwd: process.cwd(),
    signal: stopping.signal,
    fork: forkUtility,
    onRestart: console.error,
    onListening: (address) => openWindow(address).then(() => console.log(SHELL_SHOWN), giveWayToBrowser),
  });
  app.exit(stopping.signal.reason === "no page" ? 1 : 0);
}

/** Exiting with a failure and no message makes the `brimful` command try the browser. */
function giveWayToBrowser(error: Error): void {
  console.error(error.message);
  stopping.abort("no page");
}

function fail(error: Error): void {
  // Exit only once the line has left: a pipe may be asynchronous.
  process.stdout.write(`${SHELL_FAILED}${error.message}\n`, () => {
    if (isFromDock || BrowserWindow.getAllWindows().length > 0)
      dialog.showErrorBox("Brimful stopped", error.message);
    app.exit(1);
  });
}

// Never `await` this: Electron is not ready until the module has finished evaluating.
app.whenReady().then(run).catch(fail);
