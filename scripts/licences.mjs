// The libraries in a bundle have left their packages, and their licences ask to be carried along.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/**
 * The licence of each package that esbuild took a file from.
 * @param {string} root
 * @param {import("esbuild").Metafile[]} metafiles
 * @returns {string}
 */
export function listLicences(root, metafiles) {
  const folders = metafiles
    .flatMap(({ inputs }) => Object.keys(inputs))
    .flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  const notices = [...new Set(folders)].map((folder) => describe(join(root, folder)));
  return ["Knowngood's bundles hold these libraries.\n", ...new Set(notices.sort())].join(`\n${"=".repeat(80)}\n`);
}

/**
 * @param {string} folder
 * @returns {string}
 */
function describe(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(join(folder, file), "utf8").trim());
  if (texts.length === 0 && !license) throw new Error(`${name} states no licence, so it cannot be bundled.`);
  const credit = author ? `, by ${author.name ?? author}` : "";
  const text = texts.join("\n\n") || `Its package names the licence ${license}${credit}, and holds no copy of it.`;
  return `${name} ${version}${license ? ` (${license})` : ""}\n\n${text}\n`;
}
