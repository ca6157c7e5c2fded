import { type AST, parseRegExpLiteral } from "@eslint-community/regexpp";
import { Chars, getConsumedChars, isPotentiallyEmpty } from "regexp-ast-analysis";
import { analyse } from "scslre";

type CharSet = ReturnType<typeof Chars.all>;

/** An unbounded repeat that has been passed, and the characters that had to follow it. */
interface Repeat {
  takes: CharSet;
  since: CharSet[];
}

/**
 * Whether a pattern may take more than linear time. scslre finds repeats that hand single characters to each other. The
 * walk below adds those with words between them, as in `a: (.*), (.*) ms`, where the search for a start is a repeat too.
 */
export function mayBacktrack(pattern: RegExp): boolean {
  const { pattern: tree } = parseRegExpLiteral(pattern);
  let isFound = false;

  const eitherOf = (alternatives: AST.Alternative[], open: Repeat[], mayFail: boolean): Repeat[] => [
    ...new Set(
      alternatives.flatMap(({ elements }) =>
        elements.reduce((repeats, element, at) => {
          const hasMore = !elements.slice(at + 1).every((later) => isPotentiallyEmpty(later, pattern));
          return pass(element, repeats, mayFail || hasMore);
        }, open),
      ),
    ),
  ];
  const take = (next: CharSet, open: Repeat[]): Repeat[] =>
    open.flatMap(({ takes, since }) => (takes.isDisjointWith(next) ? [] : [{ takes, since: [...since, next] }]));

  function pass(element: AST.Element, open: Repeat[], mayFail: boolean): Repeat[] {
    if ("alternatives" in element && element.type !== "Assertion") return eitherOf(element.alternatives, open, mayFail);
    if (element.type === "Assertion") return passAssertion(element, open);
    if (element.type === "Backreference") return open;
    if (element.type !== "Quantifier") return take(getConsumedChars(element, pattern).chars, open);
    const once = pass(element.element, open, mayFail);
    const after = element.min === 0 ? [...new Set([...open, ...once])] : once;
    if (element.max < Number.POSITIVE_INFINITY) return after;
    const takes = getConsumedChars(element, pattern).chars;
    isFound ||= mayFail && open.some((earlier) => canShare(earlier, takes));
    return [...after, { takes, since: [] }];
  }

  function passAssertion(assertion: AST.Assertion, open: Repeat[]): Repeat[] {
    if (assertion.kind === "start") return pattern.multiline ? take(Chars.lineTerminator(pattern), open) : [];
    if (assertion.kind === "lookahead") eitherOf(assertion.alternatives, open, true);
    if (assertion.kind !== "lookbehind") return open;
    // It is tried at every place, and would go back over the same run from each.
    isFound ||= assertion.alternatives.some(({ elements }) => Reflect.get(elements.at(-1) ?? {}, "max") === Infinity);
    if (!assertion.negate) return eitherOf(assertion.alternatives, open, false);
    const singles = assertion.alternatives.flatMap(({ elements }) => (elements.length === 1 ? elements : []));
    const barred = singles.map((single) => getConsumedChars(single, pattern).chars);
    return take(
      Chars.empty(pattern)
        .union(...barred)
        .negate(),
      open,
    );
  }

  eitherOf(tree.alternatives, pattern.sticky ? [] : [{ takes: Chars.all(pattern), since: [] }], false);
  return isFound || analyse(pattern, { reportTypes: { Move: false } }).reports.length > 0;
}

/** Both repeats can take the text between them, so there are as many ways to split the input as it has copies of that. */
function canShare(earlier: Repeat, takes: CharSet): boolean {
  const common = earlier.takes.intersect(takes);
  return !common.isEmpty && earlier.since.every((next) => !next.isDisjointWith(common));
}
