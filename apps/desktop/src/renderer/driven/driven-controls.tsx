/** The place in the header for a driven session's controls. A watched one has none. */
export function DrivenControls(_: { sessionId: string }) {
  return null;
}
