import { createSettingsCheck, type Environment, followFile } from "@brimful/transcripts";
import { readSettings, settingsPath } from "./settings.ts";

const POLL_MS = 3000;

/**
 * Calls back when anything that an overview depends on may have changed: the user's windows, as another
 * copy of the app may set them, or an agent's settings or names. Returns what stops it.
 */
export function followSettings(env: Environment, onChange: () => void): () => void {
  const read = () => JSON.stringify(readSettings(env).settings.windows);
  const haveAgentsChanged = createSettingsCheck();
  const timer = setInterval(() => haveAgentsChanged() && onChange(), POLL_MS);
  let windows = read();
  const stop = followFile(settingsPath(env), async () => {
    const before = windows;
    windows = read();
    if (windows !== before) onChange();
  });
  return () => {
    clearInterval(timer);
    stop();
  };
}
