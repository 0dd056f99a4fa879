const listeners = new Set<() => void>();

/** Returns the function that stops listening. */
export function onPromptSent(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function sayPromptSent(): void {
  for (const listener of listeners) listener();
}
