import { plainText } from "@brimful/core";
import { useSettings } from "../stores/settings.ts";
import { Notice } from "../theme/message.tsx";

export function SettingsNotice() {
  const problem = useSettings(({ settings }) => settings?.problem);
  return problem ? <Notice tone="warning">{plainText(problem)}</Notice> : null;
}
