import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/cli.ts";

export const MANUAL = readdirSync(join(ROOT, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

export const PAGES = ["README.md", ...MANUAL];

export function readPage(page: string): string {
  return readFileSync(join(ROOT, page), "utf8");
}

/** The contents of a page's fenced blocks in one language. */
export function blocksOf(page: string, language: string): string[] {
  return [...readPage(page).matchAll(/^```(\w*)\n(.*?)^```$/gms)].flatMap(([, its, code]) =>
    its === language ? [code] : [],
  );
}
