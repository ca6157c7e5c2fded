// Runs tests/bench/*.bench.ts, or those that are named. Each is bundled into .cache/bench first, where it also runs
// beside a copy of dist/ on a machine without node_modules.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { NODE_BUNDLE } from "./bundling.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const all = readdirSync("tests/bench").flatMap((file) => file.match(/^(.+)\.bench\.ts$/)?.[1] ?? []);
const names = process.argv.length > 2 ? process.argv.slice(2) : all;
const unknown = names.find((name) => !all.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${all.join(", ")}.`);
  process.exit(2);
}

for (const name of names) {
  const outfile = `.cache/bench/${name}.mjs`;
  await build({ ...NODE_BUNDLE, entryPoints: [`tests/bench/${name}.bench.ts`], outfile });
  console.log(`\n== ${name}`);
  if (spawnSync(process.execPath, [outfile], { stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
