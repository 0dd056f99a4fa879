import { opendirSync, type Stats } from "node:fs";
import { MissingFileError } from "../../errors.ts";
import { followFile, tryStat, versionOf } from "../files/follow.ts";
import { explain } from "../files/open-file.ts";
import { filesUnder, realPathOf } from "../files/walk.ts";
import { watchFiles } from "../files/watch.ts";
import type { Store, StoreEntry } from "../store.ts";
import { findFile } from "./find-file.ts";
import { EXTENSION, type JsonlLayout, nameOf } from "./layout.ts";
import { firstRecords } from "./lines.ts";
import { JsonlRecords } from "./records.ts";

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

function problemOf(folder: string): string[] {
  try {
    opendirSync(folder).closeSync();
    return [];
  } catch (error) {
    const problem = explain(folder, error);
    return problem instanceof MissingFileError ? [] : [(problem as Error).message];
  }
}

/** Sessions in files that have one JSON record on each line, and that are only ever added to. */
export function jsonlStore(layout: JsonlLayout): Store {
  /** Any other name than a UUID, such as `journal`, may come up in several sessions' folders. */
  function keyOf(file: string): string {
    const id = layout.idInName(nameOf(file));
    return UUID.test(id) ? id : file;
  }

  function entryOf(file: string, stats: Stats | undefined = tryStat(file)): StoreEntry {
    const isArchived = layout.isArchived?.(file) ?? false;
    return {
      key: keyOf(file),
      file,
      updatedAt: stats?.mtimeMs ?? 0,
      version: versionOf(stats) ?? "",
      isArchived,
    };
  }

  /** Of two files of one session. */
  function laterOf(a: StoreEntry, b: StoreEntry): StoreEntry {
    const [orderA = "", orderB = ""] = [a, b].map(({ file }) => layout.orderInName?.(nameOf(file)));
    return (orderA === orderB ? a.updatedAt > b.updatedAt : orderA > orderB) ? a : b;
  }

  const inFile = (file: string) => entryOf(realPathOf(file) ?? file);

  return {
    list(scope) {
      const latest = new Map<string, StoreEntry>();
      for (const file of filesUnder(layout.roots(scope), EXTENSION)) {
        const entry = entryOf(file);
        latest.set(entry.key, laterOf(entry, latest.get(entry.key) ?? entry));
      }
      return [...latest.values()];
    },
    watch(scope, onChange) {
      const byKey = new Map<string, StoreEntry[]>();
      const changed = new Set<string>();
      function onFile(file: string, stats: Stats | undefined): void {
        const key = keyOf(file);
        const entries = (byKey.get(key) ?? []).filter((entry) => entry.file !== file);
        byKey.set(key, stats ? [...entries, entryOf(file, stats)] : entries);
        changed.add(key);
      }
      // A session that moves leaves one file and comes in another, which is one change.
      function onChecked(): void {
        for (const key of changed) {
          const entries = byKey.get(key) ?? [];
          if (entries.length === 0) byKey.delete(key);
          onChange(key, entries.length > 0 ? entries.reduce(laterOf) : null);
        }
        changed.clear();
      }
      return watchFiles(() => layout.roots(scope), EXTENSION, onFile, onChecked);
    },
    async find(id, scope) {
      for (const root of layout.roots(scope)) {
        const file = await findFile(root, (name) => layout.idInName(nameOf(name)) === id, scope.cwd);
        if (file !== null) return inFile(file);
      }
      return null;
    },
    inFile,
    problems: (scope) => layout.roots(scope).flatMap(({ folder }) => problemOf(folder)),
    head: ({ file }) => firstRecords(file),
    open: ({ file }, bookmark) => new JsonlRecords(file, layout, bookmark),
    follow: ({ file }, refresh) => followFile(file, refresh),
  };
}
