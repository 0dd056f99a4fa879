/** No agent's closing note is longer. Looking no further back keeps a pattern fast on any output. */
const END_LENGTH = 400;

export const endOf = (output: string) => output.slice(-END_LENGTH);

export function withoutFooter(output: string, footer: RegExp): string {
  return output.slice(0, -END_LENGTH) + endOf(output).replace(footer, "");
}
