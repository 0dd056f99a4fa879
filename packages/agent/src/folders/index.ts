export * from "./commands.ts";
export { completeCd, type Place, shownPath } from "./paths.ts";
