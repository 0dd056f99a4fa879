import { actionsFor } from "../files/operations.ts";
import type { Block } from "../ledger/events.ts";
import type { Reading } from "../reading/reading.ts";

/** The files that a call changes, as far as its arguments show. Those in the session's folder are relative. */
export function writtenPaths(call: Block, { agent, digest, home }: Reading): string[] {
  const base = { folder: digest.facts.cwd, home };
  const paths = agent.dialect
    .operationsOf(call)
    .flatMap((operation) => actionsFor(operation, base, { ...base, dialect: agent.dialect }))
    .flatMap((action) => (action.type === "write" ? action.path : []));
  const inside = `${base.folder}/`;
  return [...new Set(paths)].map((path) => (path.startsWith(inside) ? path.slice(inside.length) : path));
}
