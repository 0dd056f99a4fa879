import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";

type Files = Record<string, string | Uint8Array>;

export function writeFiles(folder: string, files: Files): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/**
 * A new folder with these files in it, to serve as a home or as anything else. It lies in the test file's
 * own home, which scripts/test/isolate-home.ts makes and removes.
 */
export function temporaryFolder(files: Files = {}): string {
  const folder = mkdtempSync(join(homedir(), "folder-"));
  writeFiles(folder, files);
  return folder;
}
