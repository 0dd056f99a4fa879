import { plainText } from "@brimful/core";
import { Notice } from "../theme/message.tsx";
import { useSettings } from "./settings-store.ts";

export function SettingsNotice() {
  const problem = useSettings(({ settings }) => settings?.problem);
  return problem ? <Notice tone="warning">{plainText(problem)}</Notice> : null;
}
