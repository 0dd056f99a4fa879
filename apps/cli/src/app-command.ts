import { resolve } from "node:path";
import { sessionInFile } from "@brimful/transcripts";
import { openApp } from "./app/open-app.ts";
import { warnOfFolders } from "./output.ts";

export async function runApp(
  file: string | undefined,
  options: Parameters<typeof openApp>[1],
): Promise<void> {
  // A file that is no transcript is refused here, where the user typed its name.
  if (file !== undefined) sessionInFile(resolve(file));
  warnOfFolders();
  await openApp(file, options);
}
