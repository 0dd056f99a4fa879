import { base64Of, mediaOf, partsOf } from "../blocks/content.ts";

/** By how their base64 starts. */
const EXTENSIONS = Object.entries({ iVBOR: "png", "/9j/": "jpg", R0lG: "gif", UklG: "webp", JVBER: "pdf" });

/** The images and PDFs in a message's content. */
export function mediaFilesIn(content: unknown): { extension: string; bytes: Buffer }[] {
  return partsOf(content)
    .filter(mediaOf)
    .map(base64Of)
    .map((data) => ({
      extension: EXTENSIONS.find(([start]) => data.startsWith(start))?.[1] ?? "bin",
      bytes: Buffer.from(data, "base64"),
    }));
}
