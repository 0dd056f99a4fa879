import { join } from "node:path";
import react from "@vitejs/plugin-react";
import { defineConfig } from "electron-vite";
import { licenseOf, outDir } from "./scripts/build/bundle-settings.ts";

const MAIN = "apps/desktop/src/main/main.ts";
const RENDERER = "apps/desktop/src/renderer";

export default defineConfig({
  main: {
    build: {
      outDir,
      emptyOutDir: false,
      assetsDir: "",
      license: licenseOf("electron-main"),
      rolldownOptions: { input: { "electron-main": MAIN } },
    },
  },
  renderer: {
    root: RENDERER,
    plugins: [react()],
    build: {
      outDir: join(outDir, "renderer"),
      // Ordinary browsers load this page too.
      target: "es2023",
      minify: true,
      // The page loads from this machine, where splitting it would gain nothing.
      chunkSizeWarningLimit: 2000,
      // The content security policy allows no inlined fonts.
      assetsInlineLimit: 0,
      license: licenseOf("renderer"),
      rolldownOptions: { input: join(RENDERER, "index.html") },
    },
  },
});
