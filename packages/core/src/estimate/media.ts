import type { Family } from "./families.ts";

/** Sizes are null where the data is missing or is not an image that can be measured. */
export type Media =
  { type: "image"; size: { width: number; height: number } | null } | { type: "pdf"; pages: number };

const USUAL_IMAGE = { width: 1280, height: 800 };

/** Providers shrink an image to a longest edge and a most tokens, then charge by area. */
const IMAGE_RULES: Record<Family, { edge: number; pixelsPerToken: number; most: number }> = {
  claude: { edge: 1568, pixelsPerToken: 750, most: 1600 },
  claude47: { edge: 2576, pixelsPerToken: 750, most: 4784 },
  gpt: { edge: 2048, pixelsPerToken: (32 * 32) / 1.2, most: 3000 },
};

/** A page is sent as its text and as a picture. */
const PAGE_TOKENS = 2300;

export function mediaTokens(media: Media, family: Family): number {
  if (media.type === "pdf") return media.pages * PAGE_TOKENS;
  const { width, height } = media.size ?? USUAL_IMAGE;
  const { edge, pixelsPerToken, most } = IMAGE_RULES[family];
  const shrink = Math.min(1, edge / Math.max(width, height, 1));
  return Math.min(most, Math.ceil((width * height * shrink ** 2) / pixelsPerToken));
}
