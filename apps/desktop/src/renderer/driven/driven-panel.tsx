/** The place above the composer for what a driven session needs of the user. A watched one has none. */
export function DrivenPanel(_: { sessionId: string }) {
  return null;
}
