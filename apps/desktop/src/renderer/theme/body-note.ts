export { bodyNote } from "@brimful/core/commands";
