import type { ContextReport, Row } from "@brimful/protocol";

/** Writes the home directory as `~` wherever it starts a path in the text. */
export function abbreviateHome(text: string, home: string): string {
  const names = home.replace(/[\\/]+$/, "").split(/[\\/]/);
  if (names.length < 2) return text;
  const pattern = names.map((name) => name.replace(/[.*+?^${}()|[\]]/g, "\\$&")).join("[\\\\/]");
  return text.replace(new RegExp(`(?<![\\w.-])${pattern}(?![\\w.-])`, "g"), "~");
}

/** A transcript may come from another machine, whose home directory is then known only by its shape. */
const ANY_HOME = /(?<![\w.~-])(?:\/home|\/Users|[A-Za-z]:[\\/]Users)[\\/][^\\/\s]+/g;

function numbered(parent: Row): Row {
  if (!parent.children) return parent;
  const inOrder = parent.children.flatMap((row) => row.item ?? []).sort((a, b) => a - b);
  const numbers = new Map(inOrder.map((item, index) => [item, index + 1]));
  const children = parent.children.map((row) =>
    row.item === undefined ? numbered(row) : { ...row, label: `${parent.label} ${numbers.get(row.item)}` },
  );
  return { ...parent, children };
}

/** The report with no message text, command line, body or home directory in it. */
export function shareable(report: ContextReport, home = ""): ContextReport {
  const hideHome = (text: string) => abbreviateHome(text, home).replace(ANY_HOME, "~");
  const withoutHome = (row: Row): Row => ({
    ...row,
    label: hideHome(row.label),
    ...(row.children && { children: row.children.map(withoutHome) }),
  });
  const { cwd } = report.session;
  return {
    ...report,
    session: { ...report.session, cwd: cwd === null ? null : hideHome(cwd) },
    groups: report.groups.map((group) => withoutHome(group.id === "conversation" ? numbered(group) : group)),
  };
}
