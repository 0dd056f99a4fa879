/** Where the bundlers write. `npm run build` points them at a staging folder. */
export const outDir = process.env.BRIMFUL_OUT_DIR ?? "dist";

/** Ships the licence of every library in a bundle. */
export function licenseOf(bundle: string): { fileName: string } {
  return { fileName: `licenses-${bundle}.md` };
}
