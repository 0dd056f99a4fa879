import type { JsonObject } from "../../json.ts";
import { openFile } from "../files/open-file.ts";
import { readLines } from "./lines.ts";

/** The records that have been written since the file had this size. */
export function* recordsFrom(path: string, offset: number): Generator<JsonObject> {
  const file = openFile(path);
  try {
    for (const { record } of readLines(file, offset)) if (record) yield record;
  } finally {
    file.close();
  }
}
