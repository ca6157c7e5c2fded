// Builds dist/, or the folder that is named: the CLI and the hub as bundles that need no node_modules, and the files
// that they read.
import { chmod, cp, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { NODE_BUNDLE, WORKER_BUNDLE } from "./bundling.mjs";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = resolve(root, process.argv[2] ?? "dist");
const COPIED = {
  profiles: "profiles",
  kernels: "kernels",
  dockerfiles: "dockerfiles",
  migrations: "worker/migrations",
  plugin: "uploader/plugin",
};

await Promise.all(
  ["chunks", ...Object.keys(COPIED)].map((name) => rm(join(dist, name), { recursive: true, force: true })),
);
await Promise.all([
  build({
    ...NODE_BUNDLE,
    absWorkingDir: root,
    entryPoints: { knowngood: "uploader/cli/main.ts" },
    outdir: dist,
    outExtension: { ".js": ".mjs" },
    // Each command is a chunk of its own, so that starting one loads no other.
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
  }),
  build({ ...WORKER_BUNDLE, absWorkingDir: root, entryPoints: ["worker/index.ts"], outfile: join(dist, "worker.js") }),
  ...Object.entries(COPIED).map(([name, source]) => cp(join(root, source), join(dist, name), { recursive: true })),
]);
await chmod(join(dist, "knowngood.mjs"), 0o755);
