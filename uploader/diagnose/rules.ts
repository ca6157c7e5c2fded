import {
  type FailureCategory,
  failureCategories,
  harmlessPatterns,
  type Signature,
  type Strength,
} from "../profiles/failures.ts";
import { once } from "../profiles/load.ts";
import { KeywordIndex } from "./keywords.ts";
import { findPattern, foldText, type Pattern, parsePatterns } from "./pattern.ts";

export interface Rule {
  category: FailureCategory;
  signature: Signature;
  /** Its place in the profiles, which decides between signatures that match the same line equally. */
  order: number;
  unless: Pattern[];
}

export interface Match {
  rule: Rule;
  strength: Strength;
  /** Roughly where in the line it starts. */
  column: number;
}

/** The signatures that a line without control codes matches, leaving out those that are `settled`. */
export function matchLine(line: string, settled: ReadonlySet<Rule>): Match[] {
  const candidates = keywordIndex().search(line);
  if (!candidates) return [];
  const matches: Match[] = [];
  let folded: string | undefined;
  for (const { rule, pattern } of candidates) {
    if (settled.has(rule)) continue;
    folded ??= foldText(line);
    const column = findPattern(pattern, folded);
    if (column < 0 || matchesAny(rule.unless, folded)) continue;
    matches.push({ rule, column, strength: isWarning(folded, column) ? weaken(rule) : rule.signature.strength });
  }
  return folded && matches.length > 0 && (SOURCE_EXCERPT.test(folded) || matchesAny(harmless(), folded)) ? [] : matches;
}

/** A compiler quoting code, as in `  42 |   puts("out of memory");`, perhaps after BuildKit's `#7 12.3`. */
const SOURCE_EXCERPT = /^(?:#\d{1,4} [\d.]{1,9} )?\d{1,6} \| /;

const WARNING = parsePatterns(["{|user|runtime|future}warning", "warn{ |]|:}", "w: "]);
const RECOVERY = parsePatterns(["retrying", "will retry", "trying again"]);

function isWarning(folded: string, column: number): boolean {
  return matchesAny(WARNING, folded.slice(0, column)) || matchesAny(RECOVERY, folded);
}

/** The program went on after a warning. Blaming the surroundings for one would take a real failure out of the vote. */
function weaken({ category, signature }: Rule): Strength {
  if (signature.printedAsWarning) return signature.strength;
  const isSpecific = signature.strength === "cause" || signature.strength === "symptom";
  return isSpecific && (signature.blame ?? category.blame) === "stack" ? "generic" : "context";
}

function matchesAny(patterns: Pattern[], folded: string): boolean {
  return patterns.some((pattern) => findPattern(pattern, folded) >= 0);
}

const harmless = once(() => parsePatterns(harmlessPatterns()));

/** Longer keywords are hardly rarer, and make the index larger. */
const KEYWORD_LENGTH = 20;

const keywordIndex = once(() => {
  const rules = failureCategories()
    .flatMap((category) => category.signatures.map((signature) => ({ category, signature })))
    .map((rule, order): Rule => ({ ...rule, order, unless: parsePatterns(rule.signature.unless) }));
  return new KeywordIndex(
    rules.flatMap((rule) =>
      parsePatterns(rule.signature.match).map((pattern): [string, { rule: Rule; pattern: Pattern }] => {
        const longest = pattern.pieces.reduce((best, piece) => (piece.length >= best.length ? piece : best));
        return [longest.slice(0, KEYWORD_LENGTH), { rule, pattern }];
      }),
    ),
  );
});
