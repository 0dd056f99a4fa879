import { build } from "./setup/steps.js";

build();
// npm runs scripts in the package's folder, but the app opens on the user's.
process.chdir(process.env.INIT_CWD ?? ".");
await import(new URL("../dist/brimful.cjs", import.meta.url).href);
