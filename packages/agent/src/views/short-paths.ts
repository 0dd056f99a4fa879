import { abbreviateHome, type SessionState } from "@brimful/core";
import type { ContextReport, Row } from "@brimful/protocol";

export type Shorten = (label: string) => string;

/** A label that is a path in the session's folder loses that folder. Commands keep their paths. */
export function pathShortener({ snapshot }: SessionState, home: string): Shorten {
  const folder = snapshot.facts.cwd?.replace(/[\\/]+$/, "");
  return (label) => {
    const inside = folder && label.startsWith(folder) ? /^[\\/](.+)/.exec(label.slice(folder.length)) : null;
    return inside?.[1] ?? (label.startsWith(home) ? abbreviateHome(label, home) : label);
  };
}

export function withShortPaths(report: ContextReport, shorten: Shorten): ContextReport {
  const shortened = (row: Row): Row =>
    row.children ? { ...row, children: row.children.map(shortened) } : { ...row, label: shorten(row.label) };
  return { ...report, groups: report.groups.map(shortened) };
}
