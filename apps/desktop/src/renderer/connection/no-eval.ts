import { config } from "zod/mini";

// Zod probes for `eval` as the ACP library builds its schemas, which the content security policy
// reports as a violation. So this module is imported before any other.
config({ jitless: true });
