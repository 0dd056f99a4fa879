/** JSON escapes the first set of control characters, but a terminal also obeys the second. */
export function jsonText(value: unknown): string {
  const json = JSON.stringify(value, null, 2);
  return json.replace(/[\u007f-\u009f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
}
