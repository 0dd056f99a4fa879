const CONTROLS = /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu;

/**
 * For what the user approves. `plainText` drops an escape sequence with all that it encloses, which a shell
 * would still run. This gives each control character a sign instead, so the length stays the same.
 */
export function visibleText(text: string): string {
  return text.replace(CONTROLS, "\ufffd");
}
