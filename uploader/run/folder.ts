import { randomBytes } from "node:crypto";
import { appendFileSync, existsSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { tryParseJson } from "../../schema/json.ts";
import { JournalEntry, type LocalResult, RUN_FORMAT, type Run, RunHeader } from "../../schema/run.ts";
import { CommandError, InputError, NewerFormatError } from "../errors.ts";
import { suggest } from "../profiles/yaml.ts";
import { makeFolder } from "../state/folders.ts";
import { statePath } from "../state/paths.ts";

/** The private record of a run. Whatever is written has reached the disk before the run goes on. */
export class RunFolder {
  private constructor(
    readonly path: string,
    readonly header: RunHeader,
  ) {}

  /** A file's content is text, or a value to write as JSON. */
  static create(header: RunHeader, files: Record<string, string | object>): RunFolder {
    const path = statePath("data", "runs", header.id);
    makeFolder(join(path, "logs"), 0o700);
    // run.json comes last: a folder without it is not a run.
    for (const [name, content] of Object.entries({ ...files, "journal.jsonl": "", "run.json": header })) {
      const text = typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`;
      writeFileSync(join(path, name), text, { flush: true });
    }
    return new RunFolder(path, header);
  }

  /** Opens a run by ID, by the start or end of an ID, or by path. The default is the latest. */
  static open(reference = "latest"): RunFolder {
    const path = locateRun(reference);
    const text = readFileSync(join(path, "run.json"), "utf8");
    const format = tryParseJson(z.object({ format: z.int() }), text)?.format ?? 0;
    if (format > RUN_FORMAT)
      throw new NewerFormatError(`${path} is a run of format ${format}. Upgrade Knowngood to open it.`);
    const header = tryParseJson(RunHeader, text);
    if (!header) throw new CommandError(`${join(path, "run.json")} is damaged. Restore it, or name another run.`);
    return new RunFolder(path, header);
  }

  append(entry: JournalEntry): void {
    // A result that could not be read back would make the whole run unreadable.
    appendFileSync(this.journalPath, `${JSON.stringify(JournalEntry.parse(entry))}\n`, { flush: true });
  }

  journal(): JournalEntry[] {
    // What follows the last line feed is a write that a crash cut short.
    const lines = readFileSync(this.journalPath, "utf8").split("\n").slice(0, -1);
    return lines.map((line, index) => {
      const entry = tryParseJson(JournalEntry, line);
      if (entry) return entry;
      throw new CommandError(
        `${this.journalPath}:${index + 1} is damaged. Delete that line to keep the other results.`,
      );
    });
  }

  /** Drops a half-written last line, so that the next entry starts on its own. */
  repair(): void {
    truncateSync(this.journalPath, readFileSync(this.journalPath).lastIndexOf("\n") + 1);
  }

  read(): Run {
    const journal = this.journal();
    return {
      ...this.header,
      complete: journal.at(-1)?.event === "completed",
      results: [...resultsByCase(journal).values()].flat(),
    };
  }

  private get journalPath(): string {
    return join(this.path, "journal.jsonl");
  }
}

/** A later entry for a case replaces an earlier one. */
export function resultsByCase(journal: JournalEntry[]): Map<string, LocalResult[]> {
  return new Map(journal.flatMap((entry) => (entry.event === "finished" ? [[entry.case, entry.results]] : [])));
}

/** IDs sort by time, to the millisecond. */
export function newRunId(time: Date): string {
  const digits = time.toISOString().replace(/\D/g, "");
  return `${digits.slice(0, 8)}-${digits.slice(8, 14)}-${digits.slice(14)}${randomBytes(3).toString("hex").slice(1)}`;
}

/** Oldest first. */
export function listRunIds(): string[] {
  const folder = statePath("data", "runs");
  return (existsSync(folder) ? readdirSync(folder) : []).filter((id) => isRun(join(folder, id))).sort();
}

function isRun(path: string): boolean {
  return existsSync(join(path, "run.json")) && statSync(join(path, "run.json")).size > 0;
}

function locateRun(reference: string): string {
  if (reference !== "latest" && isRun(reference)) return resolve(reference);
  const ids = listRunIds();
  if (ids.length === 0) throw new InputError("There is no run yet. Make one with: knowngood run");
  const found =
    reference === "latest" ? ids.slice(-1) : ids.filter((id) => id.startsWith(reference) || id.endsWith(reference));
  if (found.length > 1)
    throw new InputError(`"${reference}" fits ${found.length} runs, such as ${found.slice(-3).join(", ")}.`);
  if (!found[0]) throw new InputError(`There is no run "${reference}". ${suggest(reference, ids.slice(-5))}`);
  return statePath("data", "runs", found[0]);
}
