import { imageMeta } from "image-meta";
import { FRAMING_TOKENS, o200k } from "./tokens.ts";

export type Category = "systemPrompt" | "tools" | "rules" | "skills" | "mcp" | "subagents" | "conversation";

/** A piece of a request that belongs to one category. */
export interface Part {
  category: Category;
  tokens: number;
}

/** A span of text that belongs elsewhere than the text around it. Patterns need the `g` flag. */
export type Span = [pattern: RegExp, category: Category];

/** Splits one block of text by its spans. Where two overlap, the earlier in the list wins. */
export function textParts(text: string, around: Category, spans: Span[] = []): Part[] {
  const parts: Part[] = [];
  let rest = text;
  for (const [pattern, category] of spans) {
    rest = rest.replace(pattern, (span) => {
      parts.push({ category, tokens: o200k(span) });
      return "";
    });
  }
  if (rest.trim()) parts.unshift({ category: around, tokens: o200k(rest) });
  return [{ category: parts[0]?.category ?? around, tokens: FRAMING_TOKENS }, ...parts];
}

export function imagePart(base64: string): Part {
  const { width = 0, height = 0 } = imageMeta(Buffer.from(base64, "base64"));
  return { category: "conversation", tokens: Math.ceil((width * height) / 750) + FRAMING_TOKENS };
}

export function toolCategory(name = ""): Category {
  return name.startsWith("mcp__") ? "mcp" : "tools";
}
