import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";

/** A snap browser, as Ubuntu's is, has a temporary folder of its own and cannot read hidden ones. */
function readableByBrowser(): string {
  return process.platform === "linux" && existsSync("/snap/bin") ? homedir() : tmpdir();
}

/** The address is made of a host, a port and a base64url code, so none of it needs escaping. */
const redirectTo = (address: string) => `<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0; url=${address}">
<title>Opening Brimful</title>
<p><a href="${address}">Open Brimful</a></p>
`;

/**
 * Any user of the machine can read a program's arguments, and the address holds a code that can start
 * agents. So the browser is given a private file that leads there, which lasts until `done`.
 */
export async function openBrowser(address: string, done: AbortSignal): Promise<void> {
  try {
    const { default: open } = await import("open");
    if (done.aborted) return;
    const folder = mkdtempSync(join(readableByBrowser(), "brimful-open-"));
    done.addEventListener("abort", () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
    const file = join(folder, "brimful.html");
    writeFileSync(file, redirectTo(address), { mode: 0o600 });
    // A path, since `open` translates a path for Windows under WSL, and a file URL it does not.
    await open(file);
    console.error("If no page opens, or the browser cannot read its file, paste this address into it.");
  } catch {
    console.error("No browser could be started. Open the address yourself.");
  }
}
