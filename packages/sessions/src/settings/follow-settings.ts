import { createSettingsCheck, type Environment, followFile } from "@brimful/transcripts";
import { notesVersion } from "../session-index/notes.ts";
import { readSettings, settingsPath } from "./settings.ts";

const POLL_MS = 3000;

/**
 * Calls back when anything that an overview depends on may have changed: the user's windows, as another
 * copy of the app may set them, an agent's settings or names, or the notes in the index. Returns what stops it.
 */
export function followSettings(env: Environment, onChange: () => void): () => void {
  const read = () => JSON.stringify(readSettings(env).settings.windows);
  const haveAgentsChanged = createSettingsCheck();
  let notes = notesVersion(env);
  const timer = setInterval(() => {
    const before = notes;
    notes = notesVersion(env);
    if (haveAgentsChanged() || notes !== before) onChange();
  }, POLL_MS);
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
