import wrapAnsi from "wrap-ansi";
import { type Block, type Cell, cellText, type Document, type Tone } from "../../web/report/blocks.ts";
import { colour, paragraph, table } from "../terminal/output.ts";
import { printable } from "../terminal/text.ts";

export function renderTerminal({ title, blocks }: Document): string[] {
  return [
    colour.bold(printable(title)),
    ...blocks.flatMap((block, index) => [...(isSetApart(block, blocks[index - 1]) ? [""] : []), ...renderBlock(block)]),
  ];
}

const PAINTS: Record<Tone, (text: string) => string> = { good: colour.green, bad: colour.red, warn: colour.yellow };

function isSetApart({ kind }: Block, previous: Block | undefined): boolean {
  return kind === "heading" || (kind === "subheading" && previous?.kind !== "heading") || previous?.kind === "table";
}

function renderBlock(block: Block): string[] {
  switch (block.kind) {
    case "heading":
      return [colour.bold(colour.underline(printable(block.text)))];
    case "subheading":
      return [paragraph(colour.bold(printable(block.text)))];
    case "text":
      return [paragraph(printable(block.text), 2)];
    case "note":
      return [paragraph(colour.dim(printable(block.text)), 2)];
    case "list":
      return block.items.map((item) => `  - ${paragraph(printable(item), 4).trimStart()}`);
    case "facts":
      return renderTable([], block.facts);
    case "table":
      return renderTable(block.head, block.rows);
  }
}

function renderTable(head: string[], rows: Cell[][]): string[] {
  const texts = [head, ...rows].map((cells) => cells.map((cell) => printable(cellText(cell))));
  const widths = fitWidths(
    (texts[1] ?? []).map((_, column) => Math.max(...texts.map((cells) => cells[column]?.length ?? 0))),
  );
  const fold = (cell: Cell, column: number): string => {
    const text = printable(cellText(cell));
    const width = widths[column] ?? text.length;
    const lines = text.length > width ? wrapAnsi(text, width, { hard: true }).split("\n") : [text];
    return lines.map((line) => (typeof cell === "string" ? line : PAINTS[cell.tone](line))).join("\n");
  };
  const folded = rows.map((cells) => cells.map(fold));
  return table(head, folded).map((line) => `  ${line}`);
}

const NARROWEST = 12;

/** Narrows the widest columns until the table fits the terminal. Off a terminal a row stays one line, for grep. */
function fitWidths(widths: number[]): number[] {
  if (!process.stdout.isTTY) return widths;
  const room = (process.stdout.columns || 80) - 2 * widths.length;
  let cap = Math.min(room, Math.max(...widths));
  while (cap > NARROWEST && widths.reduce((sum, width) => sum + Math.min(width, cap), 0) > room) cap--;
  return widths.map((width) => Math.min(width, Math.max(cap, NARROWEST)));
}
