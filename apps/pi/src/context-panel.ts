import { fitText, labelOf, textWidth } from "@brimful/core";
import {
  type ContextCommand,
  helpView,
  parseContextCommand,
  type View,
  viewLines,
} from "@brimful/core/commands";
import type { Component, Key, Theme, Tui, TuiLibrary } from "./host.ts";

/** Pi narrows it to the terminal. */
export const PANEL_WIDTH = 92;

/** The borders and the padding inside them. */
const FRAME = { columns: 4, rows: 2 };

/** Left free above and below, so that the panel reads as lying over the conversation. */
const MARGIN_ROWS = 2;

const VIEW_KEYS: readonly { key: Key; words: string }[] = [
  { key: "s", words: "" },
  { key: "a", words: "all" },
  { key: "f", words: "findings" },
  { key: "p", words: "prompt" },
  { key: "m", words: "memory" },
  { key: "t", words: "tools" },
];

const TOGGLES: Record<string, { words: string; hint: string }> = {
  prompt: { words: "prompt full", hint: "e expand" },
  "prompt full": { words: "prompt", hint: "e collapse" },
};

export interface PanelHost extends TuiLibrary {
  tui: Tui;
  theme: Theme;
  answer(command: ContextCommand): Promise<View>;
  close(): void;
}

/** `/context` as a scrollable overlay. */
export class ContextPanel implements Component {
  #command: ContextCommand;
  #view: View;
  /** The command of the last key, whose answer may not have come yet. */
  #wanted: ContextCommand;
  #laidOut: { width: number; lines: string[] } | null = null;
  #top = 0;

  constructor(
    { command, view }: { command: ContextCommand; view: View },
    private readonly host: PanelHost,
  ) {
    this.#command = this.#wanted = command;
    this.#view = view;
  }

  render(width: number): string[] {
    const { theme, truncateToWidth } = this.host;
    const inner = Math.max(1, width - FRAME.columns);
    const lines = this.#linesAt(inner);
    const height = Math.min(lines.length, this.#pageRows);
    this.#top = Math.max(0, Math.min(this.#top, lines.length - height));
    const thumb = Math.round((this.#top / (lines.length - height)) * (height - 1));
    const edge = theme.fg("border", "│");
    const body = lines.slice(this.#top, this.#top + height).map((line, row) => {
      return `${edge} ${truncateToWidth(line, inner, "…", true)} ${row === thumb ? theme.fg("accent", "┃") : edge}`;
    });
    const scrolls = lines.length > height;
    const position = scrolls ? `↑↓ ${this.#top + 1}–${this.#top + height} of ${lines.length}` : "";
    const title = `/context ${this.#command.words}`.trim();
    return [
      this.#border("╭╮", title, position, width),
      ...body,
      this.#border("╰╯", "", this.#hints(inner - 2), width),
    ].map((line) => truncateToWidth(line, width, "", false));
  }

  handleInput(data: string): void {
    const is = (...keys: Key[]) => keys.some((key) => this.host.matchesKey(data, key));
    const toggle = TOGGLES[this.#wanted.words];
    const view = VIEW_KEYS.find(({ key }) => is(key));
    const page = this.#pageRows - 1;
    if (is("escape", "q", "enter", "ctrl+c")) this.host.close();
    else if (toggle && is("e", "space")) void this.#show(toggle.words);
    else if (view) void this.#show(view.words === "all" && this.#wanted.words === "all" ? "" : view.words);
    else if (is("down", "j")) this.#scroll(1);
    else if (is("up", "k")) this.#scroll(-1);
    else if (is("pageDown", "space")) this.#scroll(page);
    else if (is("pageUp", "b")) this.#scroll(-page);
    else if (is("end", "shift+g")) this.#scroll(Number.POSITIVE_INFINITY);
    else if (is("home", "g")) this.#scroll(-this.#top);
  }

  handleMouse({ wheelDelta }: { wheelDelta?: number }) {
    if (wheelDelta) this.#scroll(wheelDelta);
    return wheelDelta ? { handled: true } : undefined;
  }

  invalidate(): void {
    this.#laidOut = null;
  }

  get #pageRows(): number {
    return Math.max(1, this.host.tui.terminal.rows - FRAME.rows - MARGIN_ROWS);
  }

  #linesAt(width: number): string[] {
    if (this.#laidOut?.width !== width) {
      const terminal = { width, hasColour: !process.env.NO_COLOR, foldsBodies: true };
      this.#laidOut = { width, lines: viewLines(this.#view, terminal) };
    }
    return this.#laidOut.lines;
  }

  async #show(words: string): Promise<void> {
    const command = parseContextCommand(words);
    this.#wanted = command;
    const view = await this.host.answer(command).catch((error: Error) => helpView(labelOf(error.message)));
    if (command !== this.#wanted) return;
    [this.#command, this.#view] = [command, view];
    this.invalidate();
    this.#scroll(-this.#top);
  }

  #scroll(rows: number): void {
    const last = (this.#laidOut?.lines.length ?? 0) - this.#pageRows;
    this.#top = Math.max(0, Math.min(this.#top + rows, last));
    this.host.tui.requestRender();
  }

  /** As many as fit, and always the way out. */
  #hints(width: number): string {
    const current = this.#command.words;
    const others = VIEW_KEYS.filter(({ words }) => words !== current.split(" ")[0]);
    const hints = [
      TOGGLES[current]?.hint ?? [],
      others.map(({ key, words }) => `${key} ${words || "summary"}`),
    ].flat();
    const joined = () => [...hints, "esc close"].join(" · ");
    while (hints.length > 0 && joined().length > width) hints.pop();
    return joined();
  }

  #border([left, right]: string, title: string, note: string, width: number): string {
    const { theme } = this.host;
    const padded = (text: string) => (text ? ` ${fitText(text, Math.max(1, width - 6))} ` : "");
    const rule = "─".repeat(Math.max(0, width - 4 - textWidth(padded(title) + padded(note))));
    return [
      theme.fg("border", `${left}─`),
      theme.fg("accent", padded(title)),
      theme.fg("border", rule),
      theme.fg("muted", padded(note)),
      theme.fg("border", `─${right}`),
    ].join("");
  }
}
