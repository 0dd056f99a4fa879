import type { CountService } from "@brimful/protocol";
import { readSettings } from "@brimful/sessions";
import { type Counter, createCounter, uploadNotice } from "@brimful/sessions/counting";
import type { Context } from "./host.ts";

/** Kept between commands, so that what has been counted is not uploaded again. */
let current: { service: CountService; counter: Counter } | undefined;

/** The counter that the `countWith` setting asks for. Its first use names the host. */
export function chosenCounter(ctx: Context): Counter | undefined {
  const service = readSettings(process.env).settings.countWith;
  if (service === "off") return undefined;
  if (current?.service !== service) {
    current = { service, counter: createCounter({ service, env: process.env }) };
    // In print mode this would land in the middle of the answer, which names the host itself.
    if (ctx.hasUI) ctx.ui.notify(uploadNotice(service, process.env), "info");
  }
  return current.counter;
}
