import { chmodSync, existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { publish } from "./build/publish.ts";
import { fingerprintSources, recordBuild } from "./setup/freshness.js";

const fingerprint = fingerprintSources(".");
mkdirSync("dist", { recursive: true });
const staging = mkdtempSync(resolve("dist/.staging-"));

const run = execa({
  preferLocal: true,
  stdio: "inherit",
  reject: false,
  env: { BRIMFUL_OUT_DIR: staging, NODE_ENV: "production" },
});

try {
  const results = await Promise.all([
    run`vite build --config vite.node.config.ts --logLevel warn`,
    run`electron-vite build --logLevel warn --ignoreConfigWarning`,
  ]);
  const failure = results.find((result) => result.failed);
  if (failure) {
    console.error(failure.shortMessage);
    process.exitCode = 1;
  } else {
    if (existsSync(join(staging, "brimful.js"))) chmodSync(join(staging, "brimful.js"), 0o755);
    publish(staging, "dist");
    recordBuild(".", fingerprint);
  }
} finally {
  rmSync(staging, { recursive: true, force: true });
}
