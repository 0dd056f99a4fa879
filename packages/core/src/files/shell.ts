import { type Command, type CommandNode, parse, type Redirection, type SyntaxNode, type Word } from "unbash";
import { type Action, PRINT, patchedPaths, writesTo } from "./actions.ts";
import { pickLines } from "./line-ranges.ts";
import { isWindowsPath, type Place, resolvePath } from "./paths.ts";
import { type Argument, changedBy, isSilent, type Viewing, viewingOf } from "./programs.ts";

function isLiteral(part: NonNullable<Word["parts"]>[number]): boolean {
  if (part.type === "DoubleQuoted") return part.parts.every(isLiteral);
  return part.type === "Literal" || part.type === "SingleQuoted" || part.type === "AnsiCQuoted";
}

function argumentOf(word: Word, place: Place): Argument {
  if (word.parts) return word.parts.every(isLiteral) ? word.value : null;
  // PowerShell does not take a backslash as an escape.
  return isWindowsPath(place.folder) && /\\\w/.test(word.text) ? word.text : word.value;
}

const pathOf = (argument: Argument | undefined, place: Place) =>
  argument ? resolvePath(argument, place) : null;

function wordsOf({ name, args }: Command, place: Place): { program: string; args: Argument[] } {
  const program = (name?.value ?? "true").replace(/^.*\//, "").toLowerCase();
  return { program, args: args.map((word) => (word.type === "Word" ? argumentOf(word, place) : word.text)) };
}

function redirectionsOf(redirects: readonly Redirection[], place: Place) {
  const targets = (matches: RegExp) =>
    redirects.flatMap((redirect) => {
      if (redirect.type !== "Redirect" || !redirect.target) return [];
      const stream = redirect.descriptor?.type === "FileDescriptor" ? redirect.descriptor.value : "";
      return matches.test(stream + redirect.operator) ? [argumentOf(redirect.target, place)] : [];
    });
  return {
    input: targets(/^0?<$/),
    written: targets(/^[\d&]*>[>|]?$/),
    isDiverted: targets(/^[1&]?>[>|]?$/).length > 0,
  };
}

/** What a pipeline prints, where that is lines of files. */
function viewingThrough(commands: readonly CommandNode[], place: Place): Viewing | null {
  let viewing: Viewing | null = null;
  for (const command of commands) {
    if (command.type !== "Command") return null;
    const { program, args } = wordsOf(command, place);
    const next = viewingOf(program, args);
    if (!next) return null;
    const files = [...next.files, ...redirectionsOf(command.redirects, place).input];
    if (viewing === null || files.length > 0) {
      // Of several files, `sed` numbers the lines straight through, and `head` adds headings.
      if (files.length === 0 || (files.length > 1 && program === "sed")) return null;
      viewing = { ...next, files };
      continue;
    }
    const ranges: Viewing["ranges"] | null = pickLines(viewing.ranges, next.ranges);
    if (ranges === null || viewing.files.length > 1) return null;
    viewing = { files: viewing.files, ranges, isNumbered: viewing.isNumbered || next.isNumbered };
  }
  return viewing;
}

function printedBy(commands: readonly CommandNode[], place: Place): Action[] {
  const last = commands.at(-1);
  if (last?.type !== "Command") return [PRINT];
  const { program, args } = wordsOf(last, place);
  if (isSilent(program) || redirectionsOf(last.redirects, place).isDiverted) return [];
  if (program === "echo" && args.every((word) => word !== null && !/^-[neE]+$|\\|\n/.test(word))) {
    return [{ type: "echo", line: args.join(" ") }];
  }
  const viewing = viewingThrough(commands, place);
  if (!viewing) return program === "sed" && changedBy(program, args).length > 0 ? [] : [PRINT];
  const { files, ranges, isNumbered } = viewing;
  return files.map((file) => {
    const path = pathOf(file, place);
    return path === null ? PRINT : { type: "read", path, ranges, isNumbered };
  });
}

function writtenBy(command: CommandNode, place: Place): Action[] {
  if (command.type !== "Command") return actionsOf(command, { ...place }).filter(isWrite);
  const { program, args } = wordsOf(command, place);
  const documents = command.redirects.map((redirect) =>
    redirect.type === "HereDoc" ? redirect.body.text : "",
  );
  const patched = program === "apply_patch" ? patchedPaths([...args, ...documents].join("\n")) : [];
  const files = [
    ...changedBy(program, args),
    ...redirectionsOf(command.redirects, place).written,
    ...patched,
  ];
  return writesTo(files.map((file) => pathOf(file, place)));
}

const isWrite = (action: Action) => action.type === "write";

function pipelineActions(commands: readonly CommandNode[], place: Place): Action[] {
  return [...printedBy(commands, place), ...commands.flatMap((command) => writtenBy(command, place))];
}

/** A `cd` moves `place`. */
function actionsOf(node: SyntaxNode, place: Place): Action[] {
  const each = (nodes: readonly SyntaxNode[]) => nodes.flatMap((inner) => actionsOf(inner, place));
  switch (node.type) {
    case "Script":
    case "CompoundList":
      return each(node.commands);
    case "Statement":
      return actionsOf(node.command, place);
    case "BraceGroup":
      return actionsOf(node.body, place);
    case "Subshell":
      return actionsOf(node.body, { ...place });
    case "AndOr":
      // What follows `||` runs only after a failure.
      return each(node.commands.filter((_, at) => node.operators[at - 1] !== "||"));
    case "Pipeline":
      return pipelineActions(node.commands, place);
    case "Redirected": {
      const { written, isDiverted } = redirectionsOf(node.redirects, place);
      const writes = writesTo(written.map((file) => pathOf(file, place)));
      return [
        ...actionsOf(node.command, place).filter((action) => !isDiverted || isWrite(action)),
        ...writes,
      ];
    }
    case "Command": {
      const { program, args } = wordsOf(node, place);
      const [first = "~", script] = args;
      if (/^(?:ba|z)?sh$/.test(program) && /^-l?c$/.test(first ?? "") && script)
        return shellActions(script, { ...place });
      if (program !== "cd") return pipelineActions([node], place);
      place.folder = first?.startsWith("-") ? null : pathOf(first, place);
      return [];
    }
    default:
      // A loop or a condition may not have run at all.
      return [PRINT];
  }
}

/** Anything longer is data being written, and too slow to parse on the way to a report. */
const LONGEST_COMMAND = 64_000;

/** Leaves `place` in the folder that the command ends in. */
export function shellActions(command: string, place: Place): Action[] {
  if (command.length > LONGEST_COMMAND) return [PRINT];
  const script = parse(command);
  return script.errors?.length ? [PRINT] : actionsOf(script, place);
}
