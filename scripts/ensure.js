// Usage: node scripts/ensure.js STEP...  Each step does nothing if it is up to date.
import { build, clean, install, installAgents } from "./setup/steps.js";

const steps = new Map([
  ["installed", install],
  ["clean", clean],
  ["built", build],
  ["agents", installAgents],
]);

for (const name of process.argv.slice(2)) {
  const step = steps.get(name);
  if (!step) throw new Error(`Unknown step "${name}". The steps are: ${[...steps.keys()].join(", ")}.`);
  step();
}
