import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Extractor, ExtractorConfig } from "@microsoft/api-extractor";
import { execa } from "execa";

/**
 * Writes the library's types as one file. Only the workspaces are rolled in, so an exported type must
 * not mention another package's, such as one inferred from a zod schema.
 */
export async function bundleTypes(staging: string): Promise<void> {
  const declarations = join(staging, ".types");
  await execa({ preferLocal: true })`tsc --project tsconfig.library.json --outDir ${declarations}`;
  const entry = join(declarations, "packages/sessions/src/library.d.ts");

  const config = ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: resolve("package.json"),
    configObject: {
      projectFolder: resolve("."),
      mainEntryPointFilePath: entry,
      dtsRollup: { enabled: true, untrimmedFilePath: join(staging, "library.d.ts") },
      newlineKind: "lf",
      compiler: {
        overrideTsconfig: {
          files: [entry],
          compilerOptions: {
            module: "preserve",
            lib: ["ES2023"],
            types: ["node"],
            paths: workspacePaths(declarations),
          },
        },
      },
    },
  });
  const { succeeded } = Extractor.invoke(config, {
    localBuild: true,
    messageCallback(message) {
      message.handled = message.logLevel === "info";
    },
  });
  if (!succeeded) throw new Error("The library's types could not be bundled.");
}

/** Points each workspace's exports at its declarations instead of its source. */
function workspacePaths(declarations: string): Record<string, string[]> {
  const paths = readdirSync("packages").flatMap((folder) => {
    const manifest: { name: string; exports: Record<string, string> } = JSON.parse(
      readFileSync(join("packages", folder, "package.json"), "utf8"),
    );
    return Object.entries(manifest.exports).map(([subpath, source]) => [
      manifest.name + subpath.slice(1),
      [join(declarations, "packages", folder, source.replace(/\.ts$/, ".d.ts"))],
    ]);
  });
  return Object.fromEntries(paths);
}
