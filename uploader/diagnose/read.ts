import { createReadStream } from "node:fs";
import { TextDecoder } from "node:util";
import { codeOf, InputError, messageOf } from "../errors.ts";
import { LineSplitter } from "../execute/lines.ts";
import { printable } from "../terminal/text.ts";
import { type DiagnoseOptions, type Diagnosis, LogClassifier } from "./classifier.ts";

/** Explains a log file of any size, or standard input for `-`. */
export async function diagnoseFile(path: string, options: DiagnoseOptions): Promise<Diagnosis> {
  try {
    return await diagnoseStream(path === "-" ? process.stdin : createReadStream(path), options);
  } catch (error) {
    const code = codeOf(error);
    if (code === undefined) throw error;
    throw new InputError(`Cannot read ${printable(path)}: ${READ_ERRORS[code] ?? printable(messageOf(error))}`);
  }
}

export async function diagnoseStream(chunks: AsyncIterable<Buffer>, options: DiagnoseOptions): Promise<Diagnosis> {
  const classifier = new LogClassifier();
  const lines = new LineSplitter((line) => classifier.push(line));
  let decoder: TextDecoder | undefined;
  for await (const chunk of chunks) {
    decoder ??= chooseDecoder(chunk);
    // A crash leaves blocks of NUL in a log, and PowerShell's >> appends UTF-16 to a file that began as UTF-8.
    lines.push(decoder.decode(chunk, { stream: true }).replace(/\0+/g, ""));
  }
  lines.end();
  return classifier.diagnose(options);
}

const READ_ERRORS: Record<string, string> = {
  ENOENT: "there is no such file. Give a log's path, or - for standard input.",
  EISDIR: "it is a folder. Give one log file.",
  EACCES: "permission denied. Try: sudo cat FILE | knowngood diagnose -",
};

const UNPACKERS = { "1f8b08": "zcat", "28b52ffd": "zstdcat", fd377a585a: "xzcat", "504b0304": "unzip -p" };

function chooseDecoder(start: Buffer): TextDecoder {
  const hex = start.toString("hex", 0, 5);
  const unpacker = Object.entries(UNPACKERS).find(([magic]) => hex.startsWith(magic))?.[1];
  if (unpacker) throw new InputError(`The log is compressed. Try: ${unpacker} FILE | knowngood diagnose -`);
  if (hex.startsWith("fffe")) return new TextDecoder("utf-16le");
  return new TextDecoder(hex.startsWith("feff") ? "utf-16be" : "utf-8");
}
