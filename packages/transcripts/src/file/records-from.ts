import type { JsonObject } from "../json.ts";
import { readLines } from "./lines.ts";
import { explain, openFile } from "./open-file.ts";

/** The records that have been written since the file had this size. */
export function* recordsFrom(path: string, offset: number): Generator<JsonObject> {
  const file = openFile(path);
  try {
    for (const { record } of readLines(file.fd, offset, file.stats.size)) if (record) yield record;
  } catch (error) {
    throw explain(path, error);
  } finally {
    file.close();
  }
}
