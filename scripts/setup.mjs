// Makes a fresh clone ready to run: installs the locked dependencies where they are missing or stale, then builds.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Knowngood needs Node 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

// npm sets the first of these in its temporary clone. It would link to that clone, delete it, and fail on the link.
const { _PACOTE_NO_PREPARE_: fromGit, npm_config_global: global, npm_config_install_links: copies } = process.env;
if (fromGit && global === "true" && copies !== "true") {
  console.error("To install Knowngood from a git URL, add --install-links to this command.");
  process.exit(1);
}

const stamp = "node_modules/.knowngood-lock";
const lock = createHash("sha256").update(readFileSync("package-lock.json")).digest("hex");
const isCurrent = existsSync(stamp) && readFileSync(stamp, "utf8") === lock;
// `npm install` in this folder runs this last, and what it has just installed must stay.
const isInstalledByNpm =
  ["install", "ci"].includes(process.env.npm_command ?? "") &&
  global !== "true" &&
  process.env.npm_config_local_prefix === process.cwd() &&
  existsSync("node_modules/esbuild");
if (!isCurrent && !isInstalledByNpm) {
  console.error("Installing dependencies...");
  // Under `npm install --global` or `npm pack --dry-run`, npm hands those flags down.
  const here = ["--global=false", "--location=project", "--dry-run=false", "--prefix=."];
  // No dependency needs its install script: the binaries come as packages of their own.
  run("npm", ["ci", ...here, "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]);
}
if (!isCurrent) writeFileSync(stamp, lock);
run(process.execPath, ["scripts/build.mjs"]);

/**
 * @param {string} program
 * @param {string[]} args
 * @returns {void}
 */
function run(program, args) {
  // Standard output is kept for the command that follows, which may be printing JSON.
  const { status, error } = spawnSync(program, args, { stdio: ["ignore", 2, 2] });
  if (error) console.error(`Could not start ${program}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}
