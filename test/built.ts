import { fileURLToPath } from "node:url";

/** The built `brimful` command. */
export const BRIMFUL = fileURLToPath(new URL("../dist/brimful.cjs", import.meta.url));
