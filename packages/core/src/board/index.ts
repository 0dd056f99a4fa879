export * from "./board.ts";
export * from "./board-lines.ts";
