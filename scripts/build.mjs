// Builds dist/: the CLI and the hub as bundles that need no node_modules, and the files that they read.
import { chmod, cp, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { parse } from "yaml";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = process.argv[2] ?? join(root, "dist");

/** @type {import("esbuild").Plugin} */
const yamlAsJson = {
  name: "yaml",
  setup(builder) {
    builder.onLoad({ filter: /\.yaml$/ }, async ({ path }) => ({
      contents: JSON.stringify(parse(await readFile(path, "utf8"))),
      loader: "json",
    }));
  },
};

/**
 * dockerode loads these for SSH and BuildKit, which Knowngood never uses. One of them needs a native module.
 * @type {import("esbuild").Plugin}
 */
const withoutRemoteEngines = {
  name: "without-remote-engines",
  setup(builder) {
    builder.onResolve({ filter: /^(ssh2|@grpc\/.*|protobufjs)$/ }, ({ path }) => ({ path, namespace: "unused" }));
    builder.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: "module.exports = {};" }));
  },
};

/** @type {import("esbuild").BuildOptions} */
const shared = { absWorkingDir: root, bundle: true, format: "esm", logLevel: "warning", legalComments: "eof" };

await rm(dist, { recursive: true, force: true });
await Promise.all([
  build({
    ...shared,
    entryPoints: { knowngood: "uploader/cli/main.ts" },
    outdir: dist,
    outExtension: { ".js": ".mjs" },
    // Each command is a chunk of its own, so that starting one loads no other.
    splitting: true,
    chunkNames: "chunks/[name]-[hash]",
    platform: "node",
    target: "node20",
    external: ["miniflare"],
    plugins: [withoutRemoteEngines],
    banner: {
      js: 'import { createRequire as __require_from } from "node:module"; const require = __require_from(import.meta.url);',
    },
  }),
  build({
    ...shared,
    entryPoints: ["worker/index.ts"],
    outfile: join(dist, "worker.js"),
    conditions: ["workerd", "worker", "browser"],
    loader: { ".css": "text" },
    plugins: [yamlAsJson],
  }),
  ...["profiles", "kernels", "dockerfiles"].map((name) => cp(join(root, name), join(dist, name), { recursive: true })),
  cp(join(root, "worker/migrations"), join(dist, "migrations"), { recursive: true }),
]);
await chmod(join(dist, "knowngood.mjs"), 0o755);
