import type { Status } from "../../schema/result.ts";
import type { Verdict } from "../../schema/verdict.ts";
import type { Html } from "./layout.tsx";

const SYMBOLS: Record<Verdict | Status, string> = {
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
export function Mark({ of, count }: { of: Verdict | Status; count?: number }): Html {
  return (
    <span class={`mark ${of}`}>
      <span aria-hidden="true">{SYMBOLS[of]}</span> {count === undefined ? "" : `${count} `}
      {of.replace("-", " ")}
    </span>
  );
}
