/** JSON escapes the first set of control characters, but not the second, nor those that reorder text. */
const UNESCAPED_CONTROLS = /[\u007f-\u009f\p{Bidi_Control}]/gu;

export function jsonText(value: unknown): string {
  const escaped = (control: string) => `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, 2).replace(UNESCAPED_CONTROLS, escaped);
}
