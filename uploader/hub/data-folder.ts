import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { tryParseJson } from "../../schema/json.ts";
import { CommandError } from "../errors.ts";

/** Rises when Miniflare's files, or the names in the bucket, change. The tables have their migrations. */
const DATA_FORMAT = 1;
const STAMP = "hub.json";

/** Refuses newer data before workerd opens it, since opening a database writes to it. Without a stamp it is format 1. */
export function checkDataFolder(data: string, migrations: string[]): void {
  const path = join(data, STAMP);
  if (!existsSync(path)) return;
  const text = readFileSync(path, "utf8");
  const format = tryParseJson(z.object({ format: z.int() }), text)?.format ?? 0;
  if (format > DATA_FORMAT) throw newerData(`format ${format}`);
  const stamp = tryParseJson(z.object({ migration: z.string() }), text);
  if (!stamp) throw new CommandError(`${path} is damaged. Delete it, and the hub writes it again.`);
  if (!migrations.includes(stamp.migration)) throw newerData(`migration ${stamp.migration}`);
}

export function stampDataFolder(data: string, migrations: string[]): void {
  const path = join(data, STAMP);
  const text = `${JSON.stringify({ format: DATA_FORMAT, migration: migrations.at(-1) })}\n`;
  if (existsSync(path) && readFileSync(path, "utf8") === text) return;
  writeFileSync(`${path}.part`, text, { flush: true });
  renameSync(`${path}.part`, path);
}

export function newerData(version: string): CommandError {
  return new CommandError(
    `This hub's data is from a newer Knowngood (${version}). Upgrade to serve it, or restore a backup from before.`,
  );
}
