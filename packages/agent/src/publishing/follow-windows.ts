import { type Environment, followFile } from "@brimful/transcripts";
import { readSettings, settingsPath } from "../settings/settings.ts";

/** Calls back when the user's windows change, as another copy of the app may do. Returns what stops it. */
export function followWindows(env: Environment, onChange: () => void): () => void {
  const read = () => JSON.stringify(readSettings(env).settings.windows);
  let windows = read();
  return followFile(settingsPath(env), async () => {
    const before = windows;
    windows = read();
    if (windows !== before) onChange();
  });
}
