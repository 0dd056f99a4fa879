import { sumOf } from "../ledger/apportion.ts";
import type { Block } from "../ledger/events.ts";
import type { Item } from "../ledger/item.ts";
import type { Action, ReadAction } from "./actions.ts";
import { callActions, toolKind } from "./calls.ts";
import { ALL_LINES, lineNumbers } from "./line-ranges.ts";
import { linesBeforeCut, outputLines, type Printed, printedBy } from "./output.ts";
import { isWithin, type Place, pathKey, resolvePath } from "./paths.ts";
import { type AnalysisSource, blockOf } from "./source.ts";

/** Lines of a file that an item holds. */
export interface Read {
  type: "read";
  path: string;
  /** Its part of the item, from 0 to 1. */
  share: number;
  lineCount: number;
  /** Of the lines whose place in the file is known. */
  numbers: Int32Array;
  /** Of the same lines' texts. Null where the output could not be divided exactly. */
  hashes: Int32Array | null;
  /** Equal for two reads that number an unchanged file's lines alike for certain. */
  numbering: string;
}

/** What an item shows of files, in order. */
export interface Trace {
  item: Item;
  events: ((Read | { type: "write"; path: string }) & { key: string })[];
  /** Where the shell was left. */
  folder: string | null;
}

const NUMBER = /^\s*(\d+)[\t→]/;

/** Agents cut long lines, each at its own length. */
const HASHED_CHARACTERS = 200;

function hashOf(line: string): number {
  const text = line.trim();
  let hash = 0;
  for (let at = Math.min(text.length, HASHED_CHARACTERS); at-- > 0; )
    hash = (hash * 31 + text.charCodeAt(at)) | 0;
  return hash;
}

const charactersIn = (lines: readonly string[]) => sumOf(lines, (line) => line.length + 1);

function readOf(action: ReadAction, { lines, isExact }: Printed, text: string, tool: string) {
  const placed = lines.slice(0, linesBeforeCut(lines, text));
  const bare = action.isNumbered ? placed.map((line) => line.replace(NUMBER, "")) : placed;
  const numbers = Int32Array.from(lineNumbers(action.ranges, placed.length));
  return {
    type: "read",
    path: action.path,
    lineCount: lines.length,
    numbers,
    hashes: isExact ? Int32Array.from(bare, hashOf) : null,
    // An agent may trim blank lines from the start of a command's output.
    numbering: `${tool}:${toolKind(tool) === "read" ? "" : numbers[0]}`,
  } as const;
}

/** A read tool's whole output is the file's, or an image of it. */
function wholeRead(action: ReadAction, { text, media }: Block, tool: string): Read[] {
  const all = media ? [] : outputLines(text ?? "");
  // Without numbered lines, Claude Code's output is a notice, such as that the file has not changed.
  const lines = action.isNumbered ? all.filter((line) => NUMBER.test(line)) : all;
  if (lines.length === 0 && !media) return [];
  const first = Number(NUMBER.exec(lines[0] ?? "")?.[1]);
  const ranges = action.isNumbered ? [[first, Number.POSITIVE_INFINITY] as const] : action.ranges;
  return [{ ...readOf({ ...action, ranges }, { lines, isExact: true }, "", tool), share: 1 }];
}

const COMPLAINT = /^(?:\S*\/)?(?:cat|sed|head|tail|nl|Get-Content) ?: /;

function commandEvents(actions: readonly Action[], output: Block, tool: string) {
  const text = output.text ?? "";
  const hasFailed = output.outcome === "nonzeroExit";
  const lines = outputLines(text);
  const complaints = lines.filter((line) => COMPLAINT.test(line)).join();
  const isRefused = ({ path }: ReadAction) => complaints.includes(path.slice(path.lastIndexOf("/") + 1));
  const done = actions.filter((action) => action.type !== "read" || !isRefused(action));
  const printed = printedBy(done, lines);
  const whole = charactersIn(lines);
  return done.flatMap((action): (Read | Extract<Action, { type: "write" }>)[] => {
    if (action.type === "write") return [action];
    const own = printed.get(action);
    if (action.type !== "read" || !own?.lines.length || (hasFailed && printed.size === 1)) return [];
    const isExact = own.isExact && !hasFailed && complaints === "";
    return [{ ...readOf(action, { ...own, isExact }, text, tool), share: charactersIn(own.lines) / whole }];
  });
}

function toolEvents(output: Item, source: AnalysisSource, session: Place, shell: Place) {
  const tool = output.group ?? "";
  const isCommand = toolKind(tool) === "shell" || toolKind(tool) === "script";
  const isDone = output.outcome === "done";
  const hasRun = isDone || (isCommand && output.outcome === "nonzeroExit");
  const call = output.call && hasRun ? blockOf(source, output.call) : null;
  const actions = call ? callActions(call, session, shell) : [];
  const read = actions.find((action) => action.type === "read");
  const writes = actions.filter((action) => action.type === "write");
  if (!read && (writes.length === 0 || isDone)) return writes;
  const block = blockOf(source, output);
  if (!block) return [];
  return read && !isCommand ? wholeRead(read, block, tool) : commandEvents(actions, block, tool);
}

const CHANGE_NOTE = /^(?:<system-reminder>\s*)?Note: (.+?) (?:was modified|changed on disk)/;

/** Claude Code attaches a file that the user names or a compaction restores, and notes one that changed. */
function noteEvents(item: Item, source: AnalysisSource, session: Place) {
  const block = blockOf(source, item);
  const text = block?.text ?? "";
  const noted = CHANGE_NOTE.exec(text)?.[1];
  const path = resolvePath(noted ?? item.label, session);
  if (!block || path === null || (noted === undefined && item.group !== "Attached files")) return [];

  if (noted !== undefined || !block.isWholeFile)
    return noted || NUMBER.test(text) ? [{ type: "write", path } as const] : [];
  const lines = text.split("\n").filter((line) => NUMBER.test(line));
  const action = { type: "read", path, ranges: ALL_LINES, isNumbered: true } as const;
  return [{ ...readOf(action, { lines, isExact: true }, "", "Attached"), share: 1 }];
}

const isNote = ({ category, group, label }: Item) =>
  category === "injected" && (group === "Attached files" || label.startsWith("Note: "));

const isTraced = (item: Item) => (item.call ? toolKind(item.group) !== undefined : isNote(item));

/** Since the oldest item in context that may hold a file. A write counts even if its output was cleared. */
function tracedItems({ snapshot: { holdings, changes } }: AnalysisSource): Item[] {
  const oldest = holdings.filter(isTraced).reduce((least, { item }) => Math.min(least, item.id), Infinity);
  const items: Item[] = [];
  for (let at = changes.length - 1; at >= 0; at--) {
    const change = changes[at];
    if (change?.type !== "item") continue;
    if (change.item.id < oldest) break;
    if (isTraced(change.item)) items.push(change.item);
  }
  // Parallel calls' outputs are written in the order they finish.
  return items.sort((a, b) => (a.call ?? a).id - (b.call ?? b).id);
}

/** An item never changes, so its records are read from disk once. */
const traces = new WeakMap<Item, Trace>();

export function tracesOf(source: AnalysisSource): Trace[] {
  const session = { folder: source.snapshot.facts.cwd ?? ".", home: source.home };
  let folder: string | null = session.folder;
  return tracedItems(source).map((item) => {
    let trace = traces.get(item);
    if (!trace) {
      const shell = { ...session, folder };
      const events = item.call ? toolEvents(item, source, session, shell) : noteEvents(item, source, session);
      // Only Claude Code's shell stays where a command left it, and only inside the project.
      const stays = source.agent.id === "claude-code" && isWithin(shell.folder, session.folder);
      const keyed = events.map((event) => ({ ...event, key: pathKey(event.path) }));
      trace = { item, events: keyed, folder: stays ? shell.folder : session.folder };
      traces.set(item, trace);
    }
    folder = trace.folder;
    return trace;
  });
}
