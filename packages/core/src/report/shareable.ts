import type { ContextReport, Row } from "@brimful/protocol";

/** Writes the home directory as `~` wherever it starts a path in the text. */
export function abbreviateHome(text: string, home: string): string {
  const names = home.replace(/[\\/]+$/, "").split(/[\\/]/);
  if (names.length < 2) return text;
  const pattern = names.map((name) => name.replace(/[.*+?^${}()|[\]]/g, "\\$&")).join("[\\\\/]");
  const flags = /^[a-z]:/i.test(home) ? "gi" : "g";
  return text.replace(new RegExp(`(?<![\\w.-])${pattern}(?![\\w.-])`, flags), "~");
}

/** A transcript may come from another machine, whose home directory is then known only by its shape. */
const ANY_HOME = /(?<![\w.~-])(?:\/home|(?:(?:\/mnt)?\/[a-z])?\/Users|[A-Za-z]:[\\/][Uu]sers)[\\/][^\\/\s]+/g;
const ANY_HOME_SLUG = /(?<=[\\/])(?:-home|(?:[A-Za-z]-)?-Users)-\w+/g;

/** An agent may name a project's memory and scratch folders after its path, as in `-home-ada-shop`. */
function withoutHome(text: string, home: string): string {
  const homes = [home, ...(text.match(ANY_HOME) ?? [])];
  const slugs = homes.map((each) => each.replace(/[\\/]+$/, "").replace(/[^A-Za-z\d]/g, "-")).filter(Boolean);
  const paths = abbreviateHome(text, home).replace(ANY_HOME, "~");
  const hidden = slugs.reduce(
    (rest, slug) => rest.replace(new RegExp(String.raw`(?<=[\\/])${slug}(?![A-Za-z\d])`, "gi"), "~"),
    paths,
  );
  return hidden.replace(ANY_HOME_SLUG, "~");
}

function numbered(parent: Row): Row {
  if (!parent.children) return parent;
  const inOrder = parent.children.flatMap((row) => row.item ?? []).sort((a, b) => a - b);
  const numbers = new Map(inOrder.map((item, index) => [item, index + 1]));
  const children = parent.children.map((row) =>
    row.item === undefined ? numbered(row) : { ...row, label: `${parent.label} ${numbers.get(row.item)}` },
  );
  return { ...parent, children };
}

/** The only fields in which an analysis holds a command, a message or a part of one. */
const PRIVATE_FIELDS = new Set(["excerpt", "text"]);

function scrubbed(value: unknown, home: string): unknown {
  if (typeof value === "string") return /[\\/]/.test(value) ? withoutHome(value, home) : value;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((each) => scrubbed(each, home));
  const fields = Object.entries(value).filter(([name]) => !PRIVATE_FIELDS.has(name));
  return Object.fromEntries(fields.map(([name, field]) => [name, scrubbed(field, home)]));
}

const isReport = (value: object): value is ContextReport => "groups" in value;

/** A report or an analysis with no message text, command line, body or home directory in it. */
export function shareable<Data extends object>(data: Data, home = ""): Data {
  const groups =
    isReport(data) && data.groups.map((row) => (row.id === "conversation" ? numbered(row) : row));
  return scrubbed(groups ? { ...data, groups } : data, home) as Data;
}
