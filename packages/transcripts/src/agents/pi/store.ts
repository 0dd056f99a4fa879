import { join, resolve } from "node:path";
import { readSettingsFile } from "../../agent-settings.ts";
import { expandHome, type Scope } from "../../environment.ts";
import { stringOf } from "../../json.ts";
import { jsonlStore } from "../../stores/jsonl/store.ts";
import { piFolder } from "./limits.ts";

/**
 * The folders that `sessionDir` names. A project can set its own, and a relative one is read against each
 * project. Pi keeps no list of projects but that of the ones which it has asked the user to trust.
 */
function chosenFolders({ env, cwd }: Scope): string[] {
  const settingIn = (folder: string) =>
    stringOf(readSettingsFile(join(folder, "settings.json")).settings.sessionDir);
  const general = [env.PI_CODING_AGENT_SESSION_DIR, settingIn(piFolder(env))];
  const projects = [cwd, ...Object.keys(readSettingsFile(join(piFolder(env), "trust.json")).settings)];
  return projects.flatMap((project) =>
    [...general, settingIn(join(project, ".pi"))].flatMap((folder) =>
      folder ? resolve(project, expandHome(folder, env)) : [],
    ),
  );
}

export const store = jsonlStore({
  // sessions/--<cwd>--/<time>_<id>.jsonl
  roots: (scope) =>
    [...new Set([join(piFolder(scope.env), "sessions"), ...chosenFolders(scope)])].map((folder) => ({
      folder,
      depth: 1,
    })),
  idInName: (name) => name.replace(/^[\dT-]+Z_/, ""),
});
