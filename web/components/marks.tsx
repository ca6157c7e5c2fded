import type { Status } from "../../schema/result.ts";
import type { Verdict } from "../../schema/verdict.ts";
import type { Html } from "./layout.tsx";

export const SYMBOLS: Record<Verdict | Status, string> = {
  works: "✓",
  "needs-settings": "⚙",
  mixed: "±",
  broken: "✗",
  untested: "·",
  pass: "✓",
  fail: "✗",
  error: "!",
  skip: "–",
};

/** A verdict or a status as a symbol and a word, so that colour is never the only sign. */
export function Mark({ of, count, word }: { of: Verdict | Status; count?: number; word?: string }): Html {
  return (
    <span class={`mark ${of}`}>
      <span aria-hidden="true">{SYMBOLS[of]}</span> {count === undefined ? "" : `${count} `}
      {(word ?? of).replaceAll("-", " ")}
    </span>
  );
}

const MEANINGS: [Verdict, string][] = [
  ["works", "passes with default settings"],
  ["needs-settings", "passes only with the settings named"],
  ["mixed", "a fifth or more of submitters disagree"],
  ["broken", "fails with all settings tried"],
  ["untested", "no evidence"],
];

export function Legend(): Html {
  return (
    <ul class="legend">
      {MEANINGS.map(([verdict, meaning]) => (
        <li>
          <Mark of={verdict} /> {meaning}
        </li>
      ))}
    </ul>
  );
}
