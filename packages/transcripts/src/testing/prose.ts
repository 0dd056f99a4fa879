/** Plain prose of about this many tokens in any tokenizer. */
export function prose(tokens: number): string {
  return "the cart adds up each line and then the tax. ".repeat(Math.ceil(tokens / 11));
}
