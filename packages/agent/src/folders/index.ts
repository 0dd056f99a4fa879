export * from "./commands.ts";
export { type CurrentFolder, completeCd } from "./paths.ts";
