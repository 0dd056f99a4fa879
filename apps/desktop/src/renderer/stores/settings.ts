import type { Params } from "@brimful/core/answers";
import type { PageSettings } from "@brimful/protocol";
import { create } from "zustand";
import { ask, useConnection } from "./connection.ts";

export const useSettings = create<{ settings: PageSettings | null }>(() => ({ settings: null }));

/** What is known stays as it is while the agent process is away. */
export function refreshSettings(): void {
  ask("_brimful/settings", {}).then(
    (settings) => useSettings.setState({ settings }),
    () => {},
  );
}

export async function changeSettings(change: Params<"_brimful/change_settings">): Promise<void> {
  useSettings.setState({ settings: await ask("_brimful/change_settings", change) });
}

/** The file may be edited in another window, so it is read again whenever the user comes back. */
export function followSettings(): void {
  useConnection.subscribe(({ agent }, before) => agent && agent !== before.agent && refreshSettings());
  addEventListener("focus", refreshSettings);
}
