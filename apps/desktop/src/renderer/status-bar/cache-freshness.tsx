import { formatCacheCountdown, nextCacheTick } from "@brimful/core/footer";
import { useEffect, useReducer } from "react";

/** It wakes only when its text changes, and never once the cache is cold. */
export function CacheFreshness({ expiresAt }: { expiresAt: number }) {
  const [, tick] = useReducer((count: number) => count + 1, 0);
  const now = Date.now();
  const delay = nextCacheTick(expiresAt, now);
  useEffect(() => {
    if (delay === null) return;
    const timer = setTimeout(tick, delay);
    return () => clearTimeout(timer);
  });
  const note =
    delay === null
      ? "The next request pays for the whole prompt again"
      : "Until then, the next request reads the prompt from the cache";
  return (
    <span className="figure" data-part="cache" title={note}>
      {formatCacheCountdown(expiresAt, now)}
    </span>
  );
}
